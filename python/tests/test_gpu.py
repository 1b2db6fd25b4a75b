from pathlib import Path

import jdmix
import numpy as np
import pytest

KARATE = Path(__file__).parents[2] / "examples" / "karate.edges"


@pytest.mark.parametrize("space", ["balanced", "all"])
def test_batches_can_stay_on_the_gpu(space):
    try:
        batch = next(jdmix.gpu_batches(KARATE, 25, space=space, seed=5))
    except jdmix.MachineError as error:
        pytest.skip(str(error))
    assert batch.edges.__dlpack_device__() == (2, 0)
    on_host = pytest.importorskip("torch").from_dlpack(batch.edges).cpu().numpy()
    np.testing.assert_array_equal(on_host, jdmix.sample(KARATE, 25, space=space, seed=5, device="cpu").edges)
