import math
import signal

from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor


def blocked():
    return signal.pthread_sigmask(signal.SIG_BLOCK, [])


if __name__ == "__main__":
    with MPIPoolExecutor(2) as pool:
        assert list(pool.map(math.isqrt, range(100))) == list(map(math.isqrt, range(100)))
        assert pool.submit(blocked).result() == blocked()
    print("passed on", MPI.Get_library_version()[:4])
