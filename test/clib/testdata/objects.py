"""mpi4py's objects, buffers and windows, on three ranks."""

from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD.Dup()
rank: int = world.rank
following, preceding = (rank + 1) % 3, (rank + 2) % 3

assert world.sendrecv({"from": rank}, following) == {"from": preceding}
assert world.allgather(str(rank)) == ["0", "1", "2"]

numbers = array("d", [rank] * 100_000)
world.Allreduce(MPI.IN_PLACE, numbers)
assert set(numbers) == {3}

cell = array("i", [-1])
window, origin = MPI.Win.Create(cell, comm=world), array("i", [rank])
window.Fence()
window.Put(origin, following)
window.Fence()
window.Free()
assert cell[0] == preceding

try:
    world.Send(cell, 3)
    raise AssertionError("there is no rank 3")
except MPI.Exception as error:
    assert error.Get_error_class() == MPI.ERR_RANK

if rank == 0:
    print("passed on", MPI.Get_library_version()[:4])
