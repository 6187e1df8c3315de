// Code generated from internal/capi/abi/table. DO NOT EDIT.

package capi

import "github.com/xmpi-go/xmpi/internal/mpi/datatype"

type constants struct {
	SUCCESS                        int
	ERR_BUFFER                     int
	ERR_COUNT                      int
	ERR_TYPE                       int
	ERR_TAG                        int
	ERR_COMM                       int
	ERR_RANK                       int
	ERR_REQUEST                    int
	ERR_ROOT                       int
	ERR_GROUP                      int
	ERR_OP                         int
	ERR_TOPOLOGY                   int
	ERR_DIMS                       int
	ERR_ARG                        int
	ERR_UNKNOWN                    int
	ERR_TRUNCATE                   int
	ERR_OTHER                      int
	ERR_INTERN                     int
	ERR_PENDING                    int
	ERR_IN_STATUS                  int
	ERR_ACCESS                     int
	ERR_AMODE                      int
	ERR_ASSERT                     int
	ERR_BAD_FILE                   int
	ERR_BASE                       int
	ERR_CONVERSION                 int
	ERR_DISP                       int
	ERR_DUP_DATAREP                int
	ERR_FILE_EXISTS                int
	ERR_FILE_IN_USE                int
	ERR_FILE                       int
	ERR_INFO_KEY                   int
	ERR_INFO_NOKEY                 int
	ERR_INFO_VALUE                 int
	ERR_INFO                       int
	ERR_IO                         int
	ERR_KEYVAL                     int
	ERR_LOCKTYPE                   int
	ERR_NAME                       int
	ERR_NO_MEM                     int
	ERR_NOT_SAME                   int
	ERR_NO_SPACE                   int
	ERR_NO_SUCH_FILE               int
	ERR_PORT                       int
	ERR_QUOTA                      int
	ERR_READ_ONLY                  int
	ERR_RMA_ATTACH                 int
	ERR_RMA_CONFLICT               int
	ERR_RMA_RANGE                  int
	ERR_RMA_SHARED                 int
	ERR_RMA_SYNC                   int
	ERR_SERVICE                    int
	ERR_SIZE                       int
	ERR_SPAWN                      int
	ERR_UNSUPPORTED_DATAREP        int
	ERR_UNSUPPORTED_OPERATION      int
	ERR_WIN                        int
	ERR_RMA_FLAVOR                 int
	ERR_PROC_ABORTED               int
	ERR_VALUE_TOO_LARGE            int
	ERR_SESSION                    int
	ERR_ERRHANDLER                 int
	ERR_ABI                        int
	ERR_LASTCODE                   int
	MPIX_ERR_PROC_FAILED           int
	MPIX_ERR_PROC_FAILED_PENDING   int
	MPIX_ERR_REVOKED               int
	OP_NULL                        int
	SUM                            int
	MIN                            int
	MAX                            int
	PROD                           int
	BAND                           int
	BOR                            int
	BXOR                           int
	LAND                           int
	LOR                            int
	LXOR                           int
	MINLOC                         int
	MAXLOC                         int
	REPLACE                        int
	NO_OP                          int
	COMM_NULL                      int
	COMM_WORLD                     int
	COMM_SELF                      int
	GROUP_NULL                     int
	GROUP_EMPTY                    int
	WIN_NULL                       int
	FILE_NULL                      int
	SESSION_NULL                   int
	MESSAGE_NULL                   int
	MESSAGE_NO_PROC                int
	INFO_NULL                      int
	INFO_ENV                       int
	ERRHANDLER_NULL                int
	ERRORS_ARE_FATAL               int
	ERRORS_ABORT                   int
	ERRORS_RETURN                  int
	REQUEST_NULL                   int
	BOTTOM                         int
	IN_PLACE                       int
	BUFFER_AUTOMATIC               int
	ARGV_NULL                      int
	ARGVS_NULL                     int
	ERRCODES_IGNORE                int
	STATUS_IGNORE                  int
	STATUSES_IGNORE                int
	DISPLACEMENT_CURRENT           int
	NULL_COPY_FN                   int
	NULL_DELETE_FN                 int
	COMM_NULL_COPY_FN              int
	COMM_NULL_DELETE_FN            int
	TYPE_NULL_COPY_FN              int
	TYPE_NULL_DELETE_FN            int
	WIN_NULL_COPY_FN               int
	WIN_NULL_DELETE_FN             int
	CONVERSION_FN_NULL             int
	CONVERSION_FN_NULL_C           int
	F_STATUS_SIZE                  int
	F_SOURCE                       int
	F_TAG                          int
	F_ERROR                        int
	MODE_APPEND                    int
	MODE_CREATE                    int
	MODE_DELETE_ON_CLOSE           int
	MODE_EXCL                      int
	MODE_RDONLY                    int
	MODE_RDWR                      int
	MODE_SEQUENTIAL                int
	MODE_UNIQUE_OPEN               int
	MODE_WRONLY                    int
	MODE_NOCHECK                   int
	MODE_NOPRECEDE                 int
	MODE_NOPUT                     int
	MODE_NOSTORE                   int
	MODE_NOSUCCEED                 int
	ANY_SOURCE                     int
	ANY_TAG                        int
	PROC_NULL                      int
	ROOT                           int
	UNDEFINED                      int
	THREAD_SINGLE                  int
	THREAD_FUNNELED                int
	THREAD_SERIALIZED              int
	THREAD_MULTIPLE                int
	ORDER_C                        int
	ORDER_FORTRAN                  int
	DISTRIBUTE_NONE                int
	DISTRIBUTE_BLOCK               int
	DISTRIBUTE_CYCLIC              int
	DISTRIBUTE_DFLT_DARG           int
	COMBINER_NAMED                 int
	COMBINER_DUP                   int
	COMBINER_CONTIGUOUS            int
	COMBINER_VECTOR                int
	COMBINER_HVECTOR               int
	COMBINER_INDEXED               int
	COMBINER_HINDEXED              int
	COMBINER_INDEXED_BLOCK         int
	COMBINER_HINDEXED_BLOCK        int
	COMBINER_STRUCT                int
	COMBINER_SUBARRAY              int
	COMBINER_DARRAY                int
	COMBINER_F90_REAL              int
	COMBINER_F90_COMPLEX           int
	COMBINER_F90_INTEGER           int
	COMBINER_RESIZED               int
	COMBINER_VALUE_INDEX           int
	TYPECLASS_INTEGER              int
	TYPECLASS_REAL                 int
	TYPECLASS_COMPLEX              int
	IDENT                          int
	CONGRUENT                      int
	SIMILAR                        int
	UNEQUAL                        int
	CART                           int
	GRAPH                          int
	DIST_GRAPH                     int
	COMM_TYPE_SHARED               int
	COMM_TYPE_HW_UNGUIDED          int
	COMM_TYPE_HW_GUIDED            int
	COMM_TYPE_RESOURCE_GUIDED      int
	LOCK_EXCLUSIVE                 int
	LOCK_SHARED                    int
	WIN_FLAVOR_CREATE              int
	WIN_FLAVOR_ALLOCATE            int
	WIN_FLAVOR_DYNAMIC             int
	WIN_FLAVOR_SHARED              int
	WIN_UNIFIED                    int
	WIN_SEPARATE                   int
	SEEK_CUR                       int
	SEEK_END                       int
	SEEK_SET                       int
	KEYVAL_INVALID                 int
	TAG_UB                         int
	IO                             int
	HOST                           int
	WTIME_IS_GLOBAL                int
	APPNUM                         int
	LASTUSEDCODE                   int
	UNIVERSE_SIZE                  int
	WIN_BASE                       int
	WIN_DISP_UNIT                  int
	WIN_SIZE                       int
	WIN_CREATE_FLAVOR              int
	WIN_MODEL                      int
	MAX_DATAREP_STRING             int
	MAX_ERROR_STRING               int
	MAX_INFO_KEY                   int
	MAX_INFO_VAL                   int
	MAX_LIBRARY_VERSION_STRING     int
	MAX_OBJECT_NAME                int
	MAX_PORT_NAME                  int
	MAX_PROCESSOR_NAME             int
	MAX_STRINGTAG_LEN              int
	MAX_PSET_NAME_LEN              int
	BSEND_OVERHEAD                 int
	COMBINER_HVECTOR_INTEGER       int
	COMBINER_HINDEXED_INTEGER      int
	COMBINER_STRUCT_INTEGER        int
	T_ENUM_NULL                    int
	T_CVAR_HANDLE_NULL             int
	T_PVAR_SESSION_NULL            int
	T_PVAR_HANDLE_NULL             int
	T_ERR_CANNOT_INIT              int
	T_ERR_NOT_ACCESSIBLE           int
	T_ERR_NOT_INITIALIZED          int
	T_ERR_NOT_SUPPORTED            int
	T_ERR_MEMORY                   int
	T_ERR_INVALID                  int
	T_ERR_INVALID_INDEX            int
	T_ERR_INVALID_ITEM             int
	T_ERR_INVALID_SESSION          int
	T_ERR_INVALID_HANDLE           int
	T_ERR_INVALID_NAME             int
	T_ERR_OUT_OF_HANDLES           int
	T_ERR_OUT_OF_SESSIONS          int
	T_ERR_CVAR_SET_NOT_NOW         int
	T_ERR_CVAR_SET_NEVER           int
	T_ERR_PVAR_NO_WRITE            int
	T_ERR_PVAR_NO_STARTSTOP        int
	T_ERR_PVAR_NO_ATOMIC           int
	T_CB_REQUIRE_NONE              int
	T_CB_REQUIRE_MPI_RESTRICTED    int
	T_CB_REQUIRE_THREAD_SAFE       int
	T_CB_REQUIRE_ASYNC_SIGNAL_SAFE int
	T_SOURCE_ORDERED               int
	T_SOURCE_UNORDERED             int
	T_VERBOSITY_USER_BASIC         int
	T_VERBOSITY_USER_DETAIL        int
	T_VERBOSITY_USER_ALL           int
	T_VERBOSITY_TUNER_BASIC        int
	T_VERBOSITY_TUNER_DETAIL       int
	T_VERBOSITY_TUNER_ALL          int
	T_VERBOSITY_MPIDEV_BASIC       int
	T_VERBOSITY_MPIDEV_DETAIL      int
	T_VERBOSITY_MPIDEV_ALL         int
	T_BIND_NO_OBJECT               int
	T_BIND_MPI_COMM                int
	T_BIND_MPI_DATATYPE            int
	T_BIND_MPI_ERRHANDLER          int
	T_BIND_MPI_FILE                int
	T_BIND_MPI_GROUP               int
	T_BIND_MPI_OP                  int
	T_BIND_MPI_REQUEST             int
	T_BIND_MPI_WIN                 int
	T_BIND_MPI_MESSAGE             int
	T_BIND_MPI_INFO                int
	T_BIND_MPI_SESSION             int
	T_SCOPE_CONSTANT               int
	T_SCOPE_READONLY               int
	T_SCOPE_LOCAL                  int
	T_SCOPE_GROUP                  int
	T_SCOPE_GROUP_EQ               int
	T_SCOPE_ALL                    int
	T_SCOPE_ALL_EQ                 int
	T_PVAR_CLASS_STATE             int
	T_PVAR_CLASS_LEVEL             int
	T_PVAR_CLASS_SIZE              int
	T_PVAR_CLASS_PERCENTAGE        int
	T_PVAR_CLASS_HIGHWATERMARK     int
	T_PVAR_CLASS_LOWWATERMARK      int
	T_PVAR_CLASS_COUNTER           int
	T_PVAR_CLASS_AGGREGATE         int
	T_PVAR_CLASS_TIMER             int
	T_PVAR_CLASS_GENERIC           int
	DATATYPE_NULL                  int
	AINT                           int
	COUNT                          int
	OFFSET                         int
	PACKED                         int
	SHORT                          int
	INT                            int
	LONG                           int
	LONG_LONG_INT                  int
	UNSIGNED_SHORT                 int
	UNSIGNED                       int
	UNSIGNED_LONG                  int
	UNSIGNED_LONG_LONG             int
	FLOAT                          int
	C_COMPLEX                      int
	CXX_FLOAT_COMPLEX              int
	DOUBLE                         int
	C_DOUBLE_COMPLEX               int
	CXX_DOUBLE_COMPLEX             int
	LOGICAL                        int
	INTEGER                        int
	REAL                           int
	COMPLEX                        int
	DOUBLE_PRECISION               int
	DOUBLE_COMPLEX                 int
	CHARACTER                      int
	LONG_DOUBLE                    int
	C_LONG_DOUBLE_COMPLEX          int
	CXX_LONG_DOUBLE_COMPLEX        int
	FLOAT_INT                      int
	DOUBLE_INT                     int
	LONG_INT                       int
	TWO_INT                        int
	SHORT_INT                      int
	LONG_DOUBLE_INT                int
	TWO_REAL                       int
	TWO_DOUBLE_PRECISION           int
	TWO_INTEGER                    int
	C_BOOL                         int
	CXX_BOOL                       int
	WCHAR                          int
	INT8_T                         int
	UINT8_T                        int
	CHAR                           int
	SIGNED_CHAR                    int
	UNSIGNED_CHAR                  int
	BYTE                           int
	INT16_T                        int
	UINT16_T                       int
	INT32_T                        int
	UINT32_T                       int
	INT64_T                        int
	UINT64_T                       int
	LOGICAL1                       int
	INTEGER1                       int
	LOGICAL2                       int
	INTEGER2                       int
	REAL2                          int
	LOGICAL4                       int
	INTEGER4                       int
	REAL4                          int
	COMPLEX4                       int
	LOGICAL8                       int
	INTEGER8                       int
	REAL8                          int
	COMPLEX8                       int
	LOGICAL16                      int
	INTEGER16                      int
	REAL16                         int
	COMPLEX16                      int
	COMPLEX32                      int
	MPIX_C_FLOAT16                 int
	MPIX_BFLOAT16                  int
	LB                             int
	UB                             int
	LONG_LONG                      int
	C_FLOAT_COMPLEX                int
}

func (c *constants) load() {
	c.SUCCESS = pick(0, 0)
	c.ERR_BUFFER = pick(1, 1)
	c.ERR_COUNT = pick(2, 2)
	c.ERR_TYPE = pick(3, 3)
	c.ERR_TAG = pick(4, 4)
	c.ERR_COMM = pick(5, 5)
	c.ERR_RANK = pick(6, 6)
	c.ERR_REQUEST = pick(19, 7)
	c.ERR_ROOT = pick(7, 8)
	c.ERR_GROUP = pick(8, 9)
	c.ERR_OP = pick(9, 10)
	c.ERR_TOPOLOGY = pick(10, 11)
	c.ERR_DIMS = pick(11, 12)
	c.ERR_ARG = pick(12, 13)
	c.ERR_UNKNOWN = pick(13, 14)
	c.ERR_TRUNCATE = pick(14, 15)
	c.ERR_OTHER = pick(15, 16)
	c.ERR_INTERN = pick(16, 17)
	c.ERR_PENDING = pick(18, 18)
	c.ERR_IN_STATUS = pick(17, 19)
	c.ERR_ACCESS = pick(20, 20)
	c.ERR_AMODE = pick(21, 21)
	c.ERR_ASSERT = pick(53, 22)
	c.ERR_BAD_FILE = pick(22, 23)
	c.ERR_BASE = pick(46, 24)
	c.ERR_CONVERSION = pick(23, 25)
	c.ERR_DISP = pick(52, 26)
	c.ERR_DUP_DATAREP = pick(24, 27)
	c.ERR_FILE_EXISTS = pick(25, 28)
	c.ERR_FILE_IN_USE = pick(26, 29)
	c.ERR_FILE = pick(27, 30)
	c.ERR_INFO_KEY = pick(29, 31)
	c.ERR_INFO_NOKEY = pick(31, 32)
	c.ERR_INFO_VALUE = pick(30, 33)
	c.ERR_INFO = pick(28, 34)
	c.ERR_IO = pick(32, 35)
	c.ERR_KEYVAL = pick(48, 36)
	c.ERR_LOCKTYPE = pick(47, 37)
	c.ERR_NAME = pick(33, 38)
	c.ERR_NO_MEM = pick(34, 39)
	c.ERR_NOT_SAME = pick(35, 40)
	c.ERR_NO_SPACE = pick(36, 41)
	c.ERR_NO_SUCH_FILE = pick(37, 42)
	c.ERR_PORT = pick(38, 43)
	c.ERR_QUOTA = pick(39, 44)
	c.ERR_READ_ONLY = pick(40, 45)
	c.ERR_RMA_ATTACH = pick(56, 46)
	c.ERR_RMA_CONFLICT = pick(49, 47)
	c.ERR_RMA_RANGE = pick(55, 48)
	c.ERR_RMA_SHARED = pick(57, 49)
	c.ERR_RMA_SYNC = pick(50, 50)
	c.ERR_SERVICE = pick(41, 51)
	c.ERR_SIZE = pick(51, 52)
	c.ERR_SPAWN = pick(42, 53)
	c.ERR_UNSUPPORTED_DATAREP = pick(43, 54)
	c.ERR_UNSUPPORTED_OPERATION = pick(44, 55)
	c.ERR_WIN = pick(45, 56)
	c.ERR_RMA_FLAVOR = pick(58, 57)
	c.ERR_PROC_ABORTED = pick(76, 58)
	c.ERR_VALUE_TOO_LARGE = pick(77, 59)
	c.ERR_SESSION = pick(75, 60)
	c.ERR_ERRHANDLER = pick(80, 61)
	c.ERR_ABI = pick(81, 62)
	c.ERR_LASTCODE = pick(0x3fffffff, 16383)
	c.MPIX_ERR_PROC_FAILED = pick(101, absent)
	c.MPIX_ERR_PROC_FAILED_PENDING = pick(102, absent)
	c.MPIX_ERR_REVOKED = pick(103, absent)
	c.OP_NULL = pick(0x18000000, 0x20)
	c.SUM = pick(0x58000003, 0x21)
	c.MIN = pick(0x58000002, 0x22)
	c.MAX = pick(0x58000001, 0x23)
	c.PROD = pick(0x58000004, 0x24)
	c.BAND = pick(0x58000006, 0x28)
	c.BOR = pick(0x58000008, 0x29)
	c.BXOR = pick(0x5800000a, 0x2a)
	c.LAND = pick(0x58000005, 0x30)
	c.LOR = pick(0x58000007, 0x31)
	c.LXOR = pick(0x58000009, 0x32)
	c.MINLOC = pick(0x5800000b, 0x38)
	c.MAXLOC = pick(0x5800000c, 0x39)
	c.REPLACE = pick(0x5800000d, 0x3c)
	c.NO_OP = pick(0x5800000e, 0x3d)
	c.COMM_NULL = pick(0x4000000, 0x100)
	c.COMM_WORLD = pick(0x44000000, 0x101)
	c.COMM_SELF = pick(0x44000001, 0x102)
	c.GROUP_NULL = pick(0x8000000, 0x108)
	c.GROUP_EMPTY = pick(0x48000000, 0x109)
	c.WIN_NULL = pick(0x20000000, 0x110)
	c.FILE_NULL = pick(0, 0x118)
	c.SESSION_NULL = pick(0x38000000, 0x120)
	c.MESSAGE_NULL = pick(0x2c000000, 0x128)
	c.MESSAGE_NO_PROC = pick(0x6c000000, 0x129)
	c.INFO_NULL = pick(0x1c000000, 0x130)
	c.INFO_ENV = pick(0x5c000001, 0x131)
	c.ERRHANDLER_NULL = pick(0x14000000, 0x140)
	c.ERRORS_ARE_FATAL = pick(0x54000000, 0x141)
	c.ERRORS_ABORT = pick(0x54000003, 0x142)
	c.ERRORS_RETURN = pick(0x54000001, 0x143)
	c.REQUEST_NULL = pick(0x2c000000, 0x180)
	c.BOTTOM = pick(0, 0)
	c.IN_PLACE = pick(-1, 1)
	c.BUFFER_AUTOMATIC = pick(-2, 2)
	c.ARGV_NULL = pick(0, 0)
	c.ARGVS_NULL = pick(0, 0)
	c.ERRCODES_IGNORE = pick(0, 0)
	c.STATUS_IGNORE = pick(1, 0)
	c.STATUSES_IGNORE = pick(1, 0)
	c.DISPLACEMENT_CURRENT = pick(-54278278, -1)
	c.NULL_COPY_FN = pick(0, 0)
	c.NULL_DELETE_FN = pick(0, 0)
	c.COMM_NULL_COPY_FN = pick(0, 0)
	c.COMM_NULL_DELETE_FN = pick(0, 0)
	c.TYPE_NULL_COPY_FN = pick(0, 0)
	c.TYPE_NULL_DELETE_FN = pick(0, 0)
	c.WIN_NULL_COPY_FN = pick(0, 0)
	c.WIN_NULL_DELETE_FN = pick(0, 0)
	c.CONVERSION_FN_NULL = pick(0, 0)
	c.CONVERSION_FN_NULL_C = pick(0, 0)
	c.F_STATUS_SIZE = pick(5, 8)
	c.F_SOURCE = pick(2, 0)
	c.F_TAG = pick(3, 1)
	c.F_ERROR = pick(4, 2)
	c.MODE_APPEND = pick(128, 1)
	c.MODE_CREATE = pick(1, 2)
	c.MODE_DELETE_ON_CLOSE = pick(16, 4)
	c.MODE_EXCL = pick(64, 8)
	c.MODE_RDONLY = pick(2, 16)
	c.MODE_RDWR = pick(8, 32)
	c.MODE_SEQUENTIAL = pick(256, 64)
	c.MODE_UNIQUE_OPEN = pick(32, 128)
	c.MODE_WRONLY = pick(4, 256)
	c.MODE_NOCHECK = pick(1024, 1024)
	c.MODE_NOPRECEDE = pick(8192, 2048)
	c.MODE_NOPUT = pick(4096, 4096)
	c.MODE_NOSTORE = pick(2048, 8192)
	c.MODE_NOSUCCEED = pick(16384, 16384)
	c.ANY_SOURCE = pick(-2, -1)
	c.ANY_TAG = pick(-1, -2)
	c.PROC_NULL = pick(-1, -3)
	c.ROOT = pick(-3, -4)
	c.UNDEFINED = pick(-32766, -32766)
	c.THREAD_SINGLE = pick(0, 0)
	c.THREAD_FUNNELED = pick(1, 1024)
	c.THREAD_SERIALIZED = pick(2, 2048)
	c.THREAD_MULTIPLE = pick(3, 4096)
	c.ORDER_C = pick(56, 12)
	c.ORDER_FORTRAN = pick(57, 15)
	c.DISTRIBUTE_NONE = pick(123, 16)
	c.DISTRIBUTE_BLOCK = pick(121, 17)
	c.DISTRIBUTE_CYCLIC = pick(122, 18)
	c.DISTRIBUTE_DFLT_DARG = pick(-49767, 19)
	c.COMBINER_NAMED = pick(1, 101)
	c.COMBINER_DUP = pick(2, 102)
	c.COMBINER_CONTIGUOUS = pick(3, 103)
	c.COMBINER_VECTOR = pick(4, 104)
	c.COMBINER_HVECTOR = pick(6, 105)
	c.COMBINER_INDEXED = pick(7, 106)
	c.COMBINER_HINDEXED = pick(9, 107)
	c.COMBINER_INDEXED_BLOCK = pick(10, 108)
	c.COMBINER_HINDEXED_BLOCK = pick(19, 109)
	c.COMBINER_STRUCT = pick(12, 110)
	c.COMBINER_SUBARRAY = pick(13, 111)
	c.COMBINER_DARRAY = pick(14, 112)
	c.COMBINER_F90_REAL = pick(15, 113)
	c.COMBINER_F90_COMPLEX = pick(16, 114)
	c.COMBINER_F90_INTEGER = pick(17, 115)
	c.COMBINER_RESIZED = pick(18, 116)
	c.COMBINER_VALUE_INDEX = pick(20, 117)
	c.TYPECLASS_INTEGER = pick(2, 192)
	c.TYPECLASS_REAL = pick(1, 193)
	c.TYPECLASS_COMPLEX = pick(3, 194)
	c.IDENT = pick(0, 201)
	c.CONGRUENT = pick(1, 202)
	c.SIMILAR = pick(2, 203)
	c.UNEQUAL = pick(3, 204)
	c.CART = pick(2, 211)
	c.GRAPH = pick(1, 212)
	c.DIST_GRAPH = pick(3, 213)
	c.COMM_TYPE_SHARED = pick(1, 221)
	c.COMM_TYPE_HW_UNGUIDED = pick(3, 222)
	c.COMM_TYPE_HW_GUIDED = pick(2, 223)
	c.COMM_TYPE_RESOURCE_GUIDED = pick(4, 224)
	c.LOCK_EXCLUSIVE = pick(234, 301)
	c.LOCK_SHARED = pick(235, 302)
	c.WIN_FLAVOR_CREATE = pick(1, 311)
	c.WIN_FLAVOR_ALLOCATE = pick(2, 312)
	c.WIN_FLAVOR_DYNAMIC = pick(3, 313)
	c.WIN_FLAVOR_SHARED = pick(4, 314)
	c.WIN_UNIFIED = pick(2, 321)
	c.WIN_SEPARATE = pick(1, 322)
	c.SEEK_CUR = pick(602, 401)
	c.SEEK_END = pick(604, 402)
	c.SEEK_SET = pick(600, 403)
	c.KEYVAL_INVALID = pick(0x24000000, 0)
	c.TAG_UB = pick(0x64400001, 501)
	c.IO = pick(0x64400005, 502)
	c.HOST = pick(0x64400003, 503)
	c.WTIME_IS_GLOBAL = pick(0x64400007, 504)
	c.APPNUM = pick(0x6440000d, 505)
	c.LASTUSEDCODE = pick(0x6440000b, 506)
	c.UNIVERSE_SIZE = pick(0x64400009, 507)
	c.WIN_BASE = pick(0x66000001, 601)
	c.WIN_DISP_UNIT = pick(0x66000005, 602)
	c.WIN_SIZE = pick(0x66000003, 603)
	c.WIN_CREATE_FLAVOR = pick(0x66000007, 604)
	c.WIN_MODEL = pick(0x66000009, 605)
	c.MAX_DATAREP_STRING = pick(128, 128)
	c.MAX_ERROR_STRING = pick(512, 512)
	c.MAX_INFO_KEY = pick(255, 256)
	c.MAX_INFO_VAL = pick(1024, 1024)
	c.MAX_LIBRARY_VERSION_STRING = pick(8192, 8192)
	c.MAX_OBJECT_NAME = pick(128, 128)
	c.MAX_PORT_NAME = pick(256, 1024)
	c.MAX_PROCESSOR_NAME = pick(128, 256)
	c.MAX_STRINGTAG_LEN = pick(256, 1024)
	c.MAX_PSET_NAME_LEN = pick(256, 1024)
	c.BSEND_OVERHEAD = pick(96, 512)
	c.COMBINER_HVECTOR_INTEGER = pick(5, absent)
	c.COMBINER_HINDEXED_INTEGER = pick(8, absent)
	c.COMBINER_STRUCT_INTEGER = pick(11, absent)
	c.T_ENUM_NULL = pick(0, 0)
	c.T_CVAR_HANDLE_NULL = pick(0, 0)
	c.T_PVAR_SESSION_NULL = pick(0, 0)
	c.T_PVAR_HANDLE_NULL = pick(0, 0)
	c.T_ERR_CANNOT_INIT = pick(61, 1001)
	c.T_ERR_NOT_ACCESSIBLE = pick(79, 1002)
	c.T_ERR_NOT_INITIALIZED = pick(60, 1003)
	c.T_ERR_NOT_SUPPORTED = pick(78, 1004)
	c.T_ERR_MEMORY = pick(59, 1005)
	c.T_ERR_INVALID = pick(74, 1006)
	c.T_ERR_INVALID_INDEX = pick(62, 1007)
	c.T_ERR_INVALID_ITEM = pick(63, 1008)
	c.T_ERR_INVALID_SESSION = pick(67, 1009)
	c.T_ERR_INVALID_HANDLE = pick(64, 1010)
	c.T_ERR_INVALID_NAME = pick(73, 1011)
	c.T_ERR_OUT_OF_HANDLES = pick(65, 1012)
	c.T_ERR_OUT_OF_SESSIONS = pick(66, 1013)
	c.T_ERR_CVAR_SET_NOT_NOW = pick(68, 1014)
	c.T_ERR_CVAR_SET_NEVER = pick(69, 1015)
	c.T_ERR_PVAR_NO_WRITE = pick(71, 1016)
	c.T_ERR_PVAR_NO_STARTSTOP = pick(70, 1017)
	c.T_ERR_PVAR_NO_ATOMIC = pick(72, 1018)
	c.T_CB_REQUIRE_NONE = pick(0, 0)
	c.T_CB_REQUIRE_MPI_RESTRICTED = pick(1, 3)
	c.T_CB_REQUIRE_THREAD_SAFE = pick(2, 15)
	c.T_CB_REQUIRE_ASYNC_SIGNAL_SAFE = pick(3, 63)
	c.T_SOURCE_ORDERED = pick(0, 1)
	c.T_SOURCE_UNORDERED = pick(1, 2)
	c.T_VERBOSITY_USER_BASIC = pick(221, 9)
	c.T_VERBOSITY_USER_DETAIL = pick(222, 10)
	c.T_VERBOSITY_USER_ALL = pick(223, 12)
	c.T_VERBOSITY_TUNER_BASIC = pick(224, 17)
	c.T_VERBOSITY_TUNER_DETAIL = pick(225, 18)
	c.T_VERBOSITY_TUNER_ALL = pick(226, 20)
	c.T_VERBOSITY_MPIDEV_BASIC = pick(227, 33)
	c.T_VERBOSITY_MPIDEV_DETAIL = pick(228, 34)
	c.T_VERBOSITY_MPIDEV_ALL = pick(229, 36)
	c.T_BIND_NO_OBJECT = pick(9700, 1)
	c.T_BIND_MPI_COMM = pick(9701, 2)
	c.T_BIND_MPI_DATATYPE = pick(9702, 3)
	c.T_BIND_MPI_ERRHANDLER = pick(9703, 4)
	c.T_BIND_MPI_FILE = pick(9704, 5)
	c.T_BIND_MPI_GROUP = pick(9705, 6)
	c.T_BIND_MPI_OP = pick(9706, 7)
	c.T_BIND_MPI_REQUEST = pick(9707, 8)
	c.T_BIND_MPI_WIN = pick(9708, 9)
	c.T_BIND_MPI_MESSAGE = pick(9709, 10)
	c.T_BIND_MPI_INFO = pick(9710, 11)
	c.T_BIND_MPI_SESSION = pick(9711, 12)
	c.T_SCOPE_CONSTANT = pick(60438, 1)
	c.T_SCOPE_READONLY = pick(60439, 2)
	c.T_SCOPE_LOCAL = pick(60440, 3)
	c.T_SCOPE_GROUP = pick(60441, 4)
	c.T_SCOPE_GROUP_EQ = pick(60442, 5)
	c.T_SCOPE_ALL = pick(60443, 6)
	c.T_SCOPE_ALL_EQ = pick(60444, 7)
	c.T_PVAR_CLASS_STATE = pick(240, 1)
	c.T_PVAR_CLASS_LEVEL = pick(241, 2)
	c.T_PVAR_CLASS_SIZE = pick(242, 3)
	c.T_PVAR_CLASS_PERCENTAGE = pick(243, 4)
	c.T_PVAR_CLASS_HIGHWATERMARK = pick(244, 5)
	c.T_PVAR_CLASS_LOWWATERMARK = pick(245, 6)
	c.T_PVAR_CLASS_COUNTER = pick(246, 7)
	c.T_PVAR_CLASS_AGGREGATE = pick(247, 8)
	c.T_PVAR_CLASS_TIMER = pick(248, 9)
	c.T_PVAR_CLASS_GENERIC = pick(249, 10)
	c.DATATYPE_NULL = pick(0xc000000, 0x200)
	c.AINT = pick(0x4c000843, 0x201)
	c.COUNT = pick(0x4c000845, 0x202)
	c.OFFSET = pick(0x4c000844, 0x203)
	c.PACKED = pick(0x4c00010f, 0x207)
	c.SHORT = pick(0x4c000203, 0x208)
	c.INT = pick(0x4c000405, 0x209)
	c.LONG = pick(0x4c000807, 0x20a)
	c.LONG_LONG_INT = pick(0x4c000809, 0x20b)
	c.UNSIGNED_SHORT = pick(0x4c000204, 0x20c)
	c.UNSIGNED = pick(0x4c000406, 0x20d)
	c.UNSIGNED_LONG = pick(0x4c000808, 0x20e)
	c.UNSIGNED_LONG_LONG = pick(0x4c000819, 0x20f)
	c.FLOAT = pick(0x4c00040a, 0x210)
	c.C_COMPLEX = pick(0x4c000840, 0x212)
	c.CXX_FLOAT_COMPLEX = pick(0x4c000834, 0x213)
	c.DOUBLE = pick(0x4c00080b, 0x214)
	c.C_DOUBLE_COMPLEX = pick(0x4c001041, 0x216)
	c.CXX_DOUBLE_COMPLEX = pick(0x4c001035, 0x217)
	c.LOGICAL = pick(0x4c00041d, 0x218)
	c.INTEGER = pick(0x4c00041b, 0x219)
	c.REAL = pick(0x4c00041c, 0x21a)
	c.COMPLEX = pick(0x4c00081e, 0x21b)
	c.DOUBLE_PRECISION = pick(0x4c00081f, 0x21c)
	c.DOUBLE_COMPLEX = pick(0x4c001022, 0x21d)
	c.CHARACTER = pick(0x4c00011a, 0x21e)
	c.LONG_DOUBLE = pick(0x4c00100c, 0x220)
	c.C_LONG_DOUBLE_COMPLEX = pick(0x4c002042, 0x224)
	c.CXX_LONG_DOUBLE_COMPLEX = pick(0x4c002036, 0x225)
	c.FLOAT_INT = pick(0x8c000000, 0x228)
	c.DOUBLE_INT = pick(0x8c000001, 0x229)
	c.LONG_INT = pick(0x8c000002, 0x22a)
	c.TWO_INT = pick(0x4c000816, 0x22b)
	c.SHORT_INT = pick(0x8c000003, 0x22c)
	c.LONG_DOUBLE_INT = pick(0x8c000004, 0x22d)
	c.TWO_REAL = pick(0x4c000821, 0x230)
	c.TWO_DOUBLE_PRECISION = pick(0x4c001023, 0x231)
	c.TWO_INTEGER = pick(0x4c000820, 0x232)
	c.C_BOOL = pick(0x4c00013f, 0x238)
	c.CXX_BOOL = pick(0x4c000133, 0x239)
	c.WCHAR = pick(0x4c00040e, 0x23c)
	c.INT8_T = pick(0x4c000137, 0x240)
	c.UINT8_T = pick(0x4c00013b, 0x241)
	c.CHAR = pick(0x4c000101, 0x243)
	c.SIGNED_CHAR = pick(0x4c000118, 0x244)
	c.UNSIGNED_CHAR = pick(0x4c000102, 0x245)
	c.BYTE = pick(0x4c00010d, 0x247)
	c.INT16_T = pick(0x4c000238, 0x248)
	c.UINT16_T = pick(0x4c00023c, 0x249)
	c.INT32_T = pick(0x4c000439, 0x250)
	c.UINT32_T = pick(0x4c00043d, 0x251)
	c.INT64_T = pick(0x4c00083a, 0x258)
	c.UINT64_T = pick(0x4c00083e, 0x259)
	c.LOGICAL1 = pick(0x4c000147, 0x2c0)
	c.INTEGER1 = pick(0x4c00012d, 0x2c1)
	c.LOGICAL2 = pick(0x4c000248, 0x2c8)
	c.INTEGER2 = pick(0x4c00022f, 0x2c9)
	c.REAL2 = pick(0x4c000226, 0x2ca)
	c.LOGICAL4 = pick(0x4c000449, 0x2d0)
	c.INTEGER4 = pick(0x4c000430, 0x2d1)
	c.REAL4 = pick(0x4c000427, 0x2d2)
	c.COMPLEX4 = pick(0x4c00042e, 0x2d3)
	c.LOGICAL8 = pick(0x4c00084a, 0x2d8)
	c.INTEGER8 = pick(0x4c000831, 0x2d9)
	c.REAL8 = pick(0x4c000829, 0x2da)
	c.COMPLEX8 = pick(0x4c000828, 0x2db)
	c.LOGICAL16 = pick(0x4c00104b, 0x2e0)
	c.INTEGER16 = pick(0x4c001032, 0x2e1)
	c.REAL16 = pick(0x4c00102b, 0x2e2)
	c.COMPLEX16 = pick(0x4c00102a, 0x2e3)
	c.COMPLEX32 = pick(0x4c00202c, 0x2eb)
	c.MPIX_C_FLOAT16 = pick(0x4c000246, absent)
	c.MPIX_BFLOAT16 = pick(0x4c00024c, absent)
	c.LB = pick(0x4c000010, absent)
	c.UB = pick(0x4c000011, absent)
	c.LONG_LONG = pick(0x4c000809, 0x20b)
	c.C_FLOAT_COMPLEX = pick(0x4c000840, 0x212)
}

var namedTypes = []namedType{
	{name: "MPI_AINT", handle: &mpi.AINT, kind: datatype.Int64},
	{name: "MPI_COUNT", handle: &mpi.COUNT, kind: datatype.Int64},
	{name: "MPI_OFFSET", handle: &mpi.OFFSET, kind: datatype.Int64},
	{name: "MPI_PACKED", handle: &mpi.PACKED, kind: datatype.Byte},
	{name: "MPI_SHORT", handle: &mpi.SHORT, kind: datatype.Int16},
	{name: "MPI_INT", handle: &mpi.INT, kind: datatype.Int32},
	{name: "MPI_LONG", handle: &mpi.LONG, kind: datatype.Int64},
	{name: "MPI_LONG_LONG_INT", handle: &mpi.LONG_LONG_INT, kind: datatype.Int64},
	{name: "MPI_UNSIGNED_SHORT", handle: &mpi.UNSIGNED_SHORT, kind: datatype.Uint16},
	{name: "MPI_UNSIGNED", handle: &mpi.UNSIGNED, kind: datatype.Uint32},
	{name: "MPI_UNSIGNED_LONG", handle: &mpi.UNSIGNED_LONG, kind: datatype.Uint64},
	{name: "MPI_UNSIGNED_LONG_LONG", handle: &mpi.UNSIGNED_LONG_LONG, kind: datatype.Uint64},
	{name: "MPI_FLOAT", handle: &mpi.FLOAT, kind: datatype.Float32},
	{name: "MPI_C_COMPLEX", handle: &mpi.C_COMPLEX, kind: datatype.Complex64},
	{name: "MPI_CXX_FLOAT_COMPLEX", handle: &mpi.CXX_FLOAT_COMPLEX, kind: datatype.Complex64},
	{name: "MPI_DOUBLE", handle: &mpi.DOUBLE, kind: datatype.Float64},
	{name: "MPI_C_DOUBLE_COMPLEX", handle: &mpi.C_DOUBLE_COMPLEX, kind: datatype.Complex128},
	{name: "MPI_CXX_DOUBLE_COMPLEX", handle: &mpi.CXX_DOUBLE_COMPLEX, kind: datatype.Complex128},
	{name: "MPI_LOGICAL", handle: &mpi.LOGICAL, kind: datatype.Int32},
	{name: "MPI_INTEGER", handle: &mpi.INTEGER, kind: datatype.Int32},
	{name: "MPI_REAL", handle: &mpi.REAL, kind: datatype.Float32},
	{name: "MPI_COMPLEX", handle: &mpi.COMPLEX, kind: datatype.Complex64},
	{name: "MPI_DOUBLE_PRECISION", handle: &mpi.DOUBLE_PRECISION, kind: datatype.Float64},
	{name: "MPI_DOUBLE_COMPLEX", handle: &mpi.DOUBLE_COMPLEX, kind: datatype.Complex128},
	{name: "MPI_CHARACTER", handle: &mpi.CHARACTER, kind: datatype.Int8},
	{name: "MPI_LONG_DOUBLE", handle: &mpi.LONG_DOUBLE, kind: datatype.LongDouble},
	{name: "MPI_C_LONG_DOUBLE_COMPLEX", handle: &mpi.C_LONG_DOUBLE_COMPLEX, kind: datatype.LongDoubleComplex},
	{name: "MPI_CXX_LONG_DOUBLE_COMPLEX", handle: &mpi.CXX_LONG_DOUBLE_COMPLEX, kind: datatype.LongDoubleComplex},
	{name: "MPI_FLOAT_INT", handle: &mpi.FLOAT_INT, kind: datatype.Float32Int32},
	{name: "MPI_DOUBLE_INT", handle: &mpi.DOUBLE_INT, kind: datatype.Float64Int32},
	{name: "MPI_LONG_INT", handle: &mpi.LONG_INT, kind: datatype.Int64Int32},
	{name: "MPI_2INT", handle: &mpi.TWO_INT, kind: datatype.Int32Int32},
	{name: "MPI_SHORT_INT", handle: &mpi.SHORT_INT, kind: datatype.Int16Int32},
	{name: "MPI_LONG_DOUBLE_INT", handle: &mpi.LONG_DOUBLE_INT, kind: datatype.LongDoubleInt32},
	{name: "MPI_2REAL", handle: &mpi.TWO_REAL, kind: datatype.Float32Float32},
	{name: "MPI_2DOUBLE_PRECISION", handle: &mpi.TWO_DOUBLE_PRECISION, kind: datatype.Float64Float64},
	{name: "MPI_2INTEGER", handle: &mpi.TWO_INTEGER, kind: datatype.Int32Int32},
	{name: "MPI_C_BOOL", handle: &mpi.C_BOOL, kind: datatype.Bool},
	{name: "MPI_CXX_BOOL", handle: &mpi.CXX_BOOL, kind: datatype.Bool},
	{name: "MPI_WCHAR", handle: &mpi.WCHAR, kind: datatype.Int32},
	{name: "MPI_INT8_T", handle: &mpi.INT8_T, kind: datatype.Int8},
	{name: "MPI_UINT8_T", handle: &mpi.UINT8_T, kind: datatype.Uint8},
	{name: "MPI_CHAR", handle: &mpi.CHAR, kind: datatype.Int8},
	{name: "MPI_SIGNED_CHAR", handle: &mpi.SIGNED_CHAR, kind: datatype.Int8},
	{name: "MPI_UNSIGNED_CHAR", handle: &mpi.UNSIGNED_CHAR, kind: datatype.Uint8},
	{name: "MPI_BYTE", handle: &mpi.BYTE, kind: datatype.Byte},
	{name: "MPI_INT16_T", handle: &mpi.INT16_T, kind: datatype.Int16},
	{name: "MPI_UINT16_T", handle: &mpi.UINT16_T, kind: datatype.Uint16},
	{name: "MPI_INT32_T", handle: &mpi.INT32_T, kind: datatype.Int32},
	{name: "MPI_UINT32_T", handle: &mpi.UINT32_T, kind: datatype.Uint32},
	{name: "MPI_INT64_T", handle: &mpi.INT64_T, kind: datatype.Int64},
	{name: "MPI_UINT64_T", handle: &mpi.UINT64_T, kind: datatype.Uint64},
	{name: "MPI_LOGICAL1", handle: &mpi.LOGICAL1, kind: datatype.Int8},
	{name: "MPI_INTEGER1", handle: &mpi.INTEGER1, kind: datatype.Int8},
	{name: "MPI_LOGICAL2", handle: &mpi.LOGICAL2, kind: datatype.Int16},
	{name: "MPI_INTEGER2", handle: &mpi.INTEGER2, kind: datatype.Int16},
	{name: "MPI_REAL2", handle: &mpi.REAL2, kind: datatype.Float16},
	{name: "MPI_LOGICAL4", handle: &mpi.LOGICAL4, kind: datatype.Int32},
	{name: "MPI_INTEGER4", handle: &mpi.INTEGER4, kind: datatype.Int32},
	{name: "MPI_REAL4", handle: &mpi.REAL4, kind: datatype.Float32},
	{name: "MPI_COMPLEX4", handle: &mpi.COMPLEX4, kind: datatype.Complex32},
	{name: "MPI_LOGICAL8", handle: &mpi.LOGICAL8, kind: datatype.Int64},
	{name: "MPI_INTEGER8", handle: &mpi.INTEGER8, kind: datatype.Int64},
	{name: "MPI_REAL8", handle: &mpi.REAL8, kind: datatype.Float64},
	{name: "MPI_COMPLEX8", handle: &mpi.COMPLEX8, kind: datatype.Complex64},
	{name: "MPI_LOGICAL16", handle: &mpi.LOGICAL16, kind: datatype.Int128},
	{name: "MPI_INTEGER16", handle: &mpi.INTEGER16, kind: datatype.Int128},
	{name: "MPI_REAL16", handle: &mpi.REAL16, kind: datatype.Float128},
	{name: "MPI_COMPLEX16", handle: &mpi.COMPLEX16, kind: datatype.Complex128},
	{name: "MPI_COMPLEX32", handle: &mpi.COMPLEX32, kind: datatype.Complex256},
	{name: "MPIX_C_FLOAT16", handle: &mpi.MPIX_C_FLOAT16, kind: datatype.Float16},
	{name: "MPIX_BFLOAT16", handle: &mpi.MPIX_BFLOAT16, kind: datatype.BFloat16},
	{name: "MPI_LB", handle: &mpi.LB, kind: datatype.None},
	{name: "MPI_UB", handle: &mpi.UB, kind: datatype.None},
}

var errorClasses = map[*int]string{
	&mpi.SUCCESS:                      "no error",
	&mpi.ERR_BUFFER:                   "invalid buffer",
	&mpi.ERR_COUNT:                    "invalid count",
	&mpi.ERR_TYPE:                     "invalid datatype",
	&mpi.ERR_TAG:                      "invalid tag",
	&mpi.ERR_COMM:                     "invalid communicator",
	&mpi.ERR_RANK:                     "invalid rank",
	&mpi.ERR_REQUEST:                  "invalid request",
	&mpi.ERR_ROOT:                     "invalid root",
	&mpi.ERR_GROUP:                    "invalid group",
	&mpi.ERR_OP:                       "invalid operation",
	&mpi.ERR_TOPOLOGY:                 "invalid topology",
	&mpi.ERR_DIMS:                     "invalid dimensions",
	&mpi.ERR_ARG:                      "invalid argument",
	&mpi.ERR_UNKNOWN:                  "unknown error",
	&mpi.ERR_TRUNCATE:                 "message truncated",
	&mpi.ERR_OTHER:                    "other error",
	&mpi.ERR_INTERN:                   "internal error",
	&mpi.ERR_PENDING:                  "request still pending",
	&mpi.ERR_IN_STATUS:                "the statuses hold the errors",
	&mpi.ERR_ACCESS:                   "access denied",
	&mpi.ERR_AMODE:                    "invalid access mode",
	&mpi.ERR_ASSERT:                   "invalid assertion",
	&mpi.ERR_BAD_FILE:                 "invalid file name",
	&mpi.ERR_BASE:                     "invalid base address",
	&mpi.ERR_CONVERSION:               "data conversion failed",
	&mpi.ERR_DISP:                     "invalid displacement",
	&mpi.ERR_DUP_DATAREP:              "data representation defined twice",
	&mpi.ERR_FILE_EXISTS:              "file exists",
	&mpi.ERR_FILE_IN_USE:              "file in use",
	&mpi.ERR_FILE:                     "invalid file",
	&mpi.ERR_INFO_KEY:                 "invalid info key",
	&mpi.ERR_INFO_NOKEY:               "no such info key",
	&mpi.ERR_INFO_VALUE:               "invalid info value",
	&mpi.ERR_INFO:                     "invalid info object",
	&mpi.ERR_IO:                       "input or output failed",
	&mpi.ERR_KEYVAL:                   "invalid attribute key",
	&mpi.ERR_LOCKTYPE:                 "invalid lock type",
	&mpi.ERR_NAME:                     "no such service name",
	&mpi.ERR_NO_MEM:                   "out of memory",
	&mpi.ERR_NOT_SAME:                 "arguments differ between ranks",
	&mpi.ERR_NO_SPACE:                 "out of space",
	&mpi.ERR_NO_SUCH_FILE:             "no such file",
	&mpi.ERR_PORT:                     "invalid port",
	&mpi.ERR_QUOTA:                    "over quota",
	&mpi.ERR_READ_ONLY:                "read-only file",
	&mpi.ERR_RMA_ATTACH:               "memory cannot be attached",
	&mpi.ERR_RMA_CONFLICT:             "conflicting accesses to a window",
	&mpi.ERR_RMA_RANGE:                "access outside the window",
	&mpi.ERR_RMA_SHARED:               "memory cannot be shared",
	&mpi.ERR_RMA_SYNC:                 "window calls out of order",
	&mpi.ERR_SERVICE:                  "invalid service",
	&mpi.ERR_SIZE:                     "invalid size",
	&mpi.ERR_SPAWN:                    "processes could not start",
	&mpi.ERR_UNSUPPORTED_DATAREP:      "unsupported data representation",
	&mpi.ERR_UNSUPPORTED_OPERATION:    "unsupported operation",
	&mpi.ERR_WIN:                      "invalid window",
	&mpi.ERR_RMA_FLAVOR:               "wrong kind of window",
	&mpi.ERR_PROC_ABORTED:             "a process aborted",
	&mpi.ERR_VALUE_TOO_LARGE:          "value too large",
	&mpi.ERR_SESSION:                  "invalid session",
	&mpi.ERR_ERRHANDLER:               "invalid error handler",
	&mpi.ERR_ABI:                      "wrong ABI",
	&mpi.MPIX_ERR_PROC_FAILED:         "a process failed",
	&mpi.MPIX_ERR_PROC_FAILED_PENDING: "a process failed that could have matched the request",
	&mpi.MPIX_ERR_REVOKED:             "the communicator was revoked",
	&mpi.T_ERR_CANNOT_INIT:            "the tool interface cannot start",
	&mpi.T_ERR_NOT_ACCESSIBLE:         "not accessible now",
	&mpi.T_ERR_NOT_INITIALIZED:        "called outside MPI_T_init_thread and MPI_T_finalize",
	&mpi.T_ERR_NOT_SUPPORTED:          "not supported by the tool interface",
	&mpi.T_ERR_MEMORY:                 "no memory for the tool interface",
	&mpi.T_ERR_INVALID:                "invalid argument to the tool interface",
	&mpi.T_ERR_INVALID_INDEX:          "no such index",
	&mpi.T_ERR_INVALID_ITEM:           "no such item",
	&mpi.T_ERR_INVALID_SESSION:        "invalid session of performance variables",
	&mpi.T_ERR_INVALID_HANDLE:         "invalid handle of the tool interface",
	&mpi.T_ERR_INVALID_NAME:           "no such name",
	&mpi.T_ERR_OUT_OF_HANDLES:         "too many handles",
	&mpi.T_ERR_OUT_OF_SESSIONS:        "too many sessions",
	&mpi.T_ERR_CVAR_SET_NOT_NOW:       "the control variable cannot be set now",
	&mpi.T_ERR_CVAR_SET_NEVER:         "the control variable is read-only",
	&mpi.T_ERR_PVAR_NO_WRITE:          "the performance variable is read-only",
	&mpi.T_ERR_PVAR_NO_STARTSTOP:      "the performance variable is continuous",
	&mpi.T_ERR_PVAR_NO_ATOMIC:         "the performance variable cannot be read and reset at once",
}
