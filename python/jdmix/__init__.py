"""Random graphs with a given joint degree matrix, on GPUs and CPUs."""

from jdmix import _core
from jdmix._analyses import Comparison, Diagnosis, ExactAnalysis, NullTest, compare, diagnose, exact
from jdmix._core import InputError, MachineError
from jdmix._ensembles import Ensemble, GpuBatch, batches, gpu_batches, load, sample
from jdmix._graphs import Sample
from jdmix._inputs import Source, jdm, read
from jdmix._replicas import Replicas
from jdmix._settings import Settings

__version__ = _core.version()
__all__ = [
    "Comparison",
    "Diagnosis",
    "Ensemble",
    "ExactAnalysis",
    "GpuBatch",
    "InputError",
    "MachineError",
    "NullTest",
    "Replicas",
    "Sample",
    "Settings",
    "Source",
    "batches",
    "compare",
    "diagnose",
    "exact",
    "gpu_batches",
    "jdm",
    "load",
    "read",
    "sample",
]
