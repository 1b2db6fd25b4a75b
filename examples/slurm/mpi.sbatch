#!/bin/bash
# One ensemble from 4 nodes with 4 GPUs each. Submit it again to finish a run that was cut short.
# usage: sbatch mpi.sbatch GRAPH OUT
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=4
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

mpirun jdmix sample "$1" --space all -n 1e6 --device cuda --resume -o "$2"
