! Each of Fortran's three bindings, through MPICH's own libmpifort.
program bindings
  use mpi_f08
  implicit none
  character(MPI_MAX_LIBRARY_VERSION_STRING) :: version
  integer :: rank, length

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call with_header(rank)
  call with_module(rank)
  call with_f08(rank)
  call with_file(rank)
  call MPI_Get_library_version(version, length)
  if (rank == 0) print '(2a)', 'passed on ', version(1:4)
  call MPI_Finalize()
end program

subroutine with_header(rank)
  implicit none
  include 'mpif.h'
  integer :: rank, value, status(MPI_STATUS_SIZE), error
  integer(MPI_ADDRESS_KIND) :: limit
  logical :: found

  value = rank
  call MPI_Sendrecv_replace(value, 1, MPI_INTEGER, mod(rank + 1, 3), 4, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, status, error)
  if (value /= mod(rank + 2, 3) .or. status(MPI_SOURCE) /= value) error stop 'ring'
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, limit, found, error)
  if (.not. found .or. limit /= huge(rank)) error stop 'tag limit'
end subroutine

subroutine add(in, inout, count, datatype)
  use mpi
  implicit none
  integer :: count, datatype, in(count), inout(count)

  if (datatype /= MPI_INTEGER) error stop 'datatype'
  inout = inout + in
end subroutine

subroutine with_module(rank)
  use mpi
  implicit none
  external :: add
  integer :: rank, total, op, key, dup, error
  integer(MPI_ADDRESS_KIND) :: value
  logical :: found

  call MPI_Op_create(add, .true., op, error)
  total = rank
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, op, MPI_COMM_WORLD, error)
  call MPI_Op_free(op, error)
  if (total /= 3) error stop 'own operation'

  value = 2_MPI_ADDRESS_KIND**40
  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, value, error)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, key, value, error)
  call MPI_Comm_dup(MPI_COMM_WORLD, dup, error)
  value = 0
  call MPI_Comm_get_attr(dup, key, value, found, error)
  if (.not. found .or. value /= 2_MPI_ADDRESS_KIND**40) error stop 'attribute'
  call MPI_Comm_free(dup, error)
end subroutine

subroutine with_f08(rank)
  use mpi_f08
  implicit none
  integer :: rank
  double precision, asynchronous :: numbers(6)
  logical :: last
  type(MPI_Request) :: request

  numbers = rank
  call MPI_Ibcast(numbers(1:6:2), 3, MPI_DOUBLE_PRECISION, 2, MPI_COMM_WORLD, request)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  if (any(numbers(1:6:2) /= 2) .or. any(numbers(2:6:2) /= rank)) error stop 'array section'
  last = rank == 2
  call MPI_Allreduce(MPI_IN_PLACE, last, 1, MPI_LOGICAL, MPI_LOR, MPI_COMM_WORLD)
  if (.not. last) error stop 'logical or'
end subroutine

! In C a file's handle is a pointer, which MPICH's library converts at every call.
subroutine with_file(rank)
  use mpi_f08
  implicit none
  integer :: rank, ranks(3), error
  character(4096) :: path
  type(MPI_File) :: file

  call get_command_argument(0, path)
  call MPI_File_open(MPI_COMM_WORLD, trim(path) // '.data', MPI_MODE_RDONLY, MPI_INFO_NULL, file, error)
  if (error == MPI_SUCCESS .or. file /= MPI_FILE_NULL) error stop 'missing file'
  call MPI_File_open(MPI_COMM_WORLD, trim(path) // '.data', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file)
  call MPI_File_set_view(file, 8_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'external32', MPI_INFO_NULL)
  call MPI_File_write_ordered(file, rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE)
  call MPI_File_read_at_all(file, 0_MPI_OFFSET_KIND, ranks, 3, MPI_INTEGER, MPI_STATUS_IGNORE)
  call MPI_File_close(file)
  if (any(ranks /= [0, 1, 2]) .or. file /= MPI_FILE_NULL) error stop 'file'
end subroutine
