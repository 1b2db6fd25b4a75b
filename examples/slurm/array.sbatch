#!/bin/bash
# Each task makes its own range of one seed's samples. A pre-empted task is requeued, and resumes.
# usage: sbatch array.sbatch GRAPH OUT SEED
# When all have finished: jdmix merge OUT-part-* -o OUT
#SBATCH --array=0-99
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

each=${SAMPLES_PER_TASK:-10000}
exec jdmix sample "$1" --space all -n "$each" --first $((SLURM_ARRAY_TASK_ID * each)) --seed "$3" --resume \
  -o "$2-part-$SLURM_ARRAY_TASK_ID"
