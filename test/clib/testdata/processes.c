/* Spawning, ports and published names. */
#include "check.h"

#include <sys/socket.h>

static int attribute(int key)
{
    int *value, set;
    MPI_Comm_get_attr(WORLD, key, &value, &set);
    return set ? *value : -1;
}

static int child(MPI_Comm parent, int argc, char **argv)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length, program = rank > 0, sum;
    MPI_Comm_get_name(parent, name, &length);
    CHECK(!strcmp(name, "MPI_COMM_PARENT"));
    CHECK(attribute(MPI_APPNUM) == program);
    CHECK(program ? argc == 1 : argc == 3 && !strcmp(argv[1], "a b") && !*argv[2]);
    CHECK(!program == !getenv("GIVEN"));
    MPI_Get_processor_name(name, &length);
    CHECK(!program || !strcmp(name, "host1"));
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, parent);
    MPI_Comm_disconnect(&parent);
    MPI_Comm_get_parent(&parent);
    CHECK(parent == MPI_COMM_NULL);
    return MPI_Finalize();
}

static void spawning(char *self)
{
    MPI_Comm children;
    MPI_Info infos[2] = {MPI_INFO_NULL};
    int codes[3] = {-1, -1, -1}, sum;
    MPI_Info_create(&infos[1]);
    MPI_Info_set(infos[1], "host", "host1");
    MPI_Info_set(infos[1], "env", "GIVEN=yes");
    if (rank == 1)
        MPI_Comm_spawn_multiple(2, (char *[]){self, self}, (char **[]){(char *[]){"a b", "", NULL}, (char *[]){NULL}}, (int[]){1, 2}, infos, 1, WORLD,
                                &children, codes);
    else
        MPI_Comm_spawn_multiple(-1, NULL, NULL, NULL, NULL, 1, WORLD, &children, codes);
    CHECK(HOLDS(codes, MPI_SUCCESS, MPI_SUCCESS, MPI_SUCCESS));
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, children);
    CHECK(sum == 3);
    MPI_Comm_disconnect(&children);

    int code = MPI_Comm_spawn("no-such-program", MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, WORLD, &children, codes);
    CHECK(class_of(code) == MPI_ERR_SPAWN && children == MPI_COMM_NULL);
    CHECK(rank != 0 || HOLDS(codes, MPI_ERR_SPAWN, MPI_ERR_SPAWN, MPI_SUCCESS));
    code = MPI_Comm_spawn(NULL, MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, WORLD, &children, MPI_ERRCODES_IGNORE);
    CHECK(class_of(code) == (rank == 0 ? MPI_ERR_ARG : MPI_ERR_SPAWN));
}

static void connecting(char *service)
{
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm half, other;
    MPI_Info brief;
    int theirs;
    MPI_Comm_split(WORLD, rank == size - 1, 0, &half);
    CHECK(class_of(MPI_Lookup_name(service, MPI_INFO_NULL, port)) == MPI_ERR_NAME);
    MPI_Barrier(WORLD);
    if (rank == 0) {
        MPI_Open_port(MPI_INFO_NULL, port);
        MPI_Publish_name(service, MPI_INFO_NULL, port);
        CHECK(class_of(MPI_Publish_name(service, MPI_INFO_NULL, port)) == MPI_ERR_SERVICE);
    }
    MPI_Barrier(WORLD);
    if (rank == size - 1) {
        MPI_Info_create(&brief);
        MPI_Info_set(brief, "timeout", "0.02");
        MPI_Lookup_name(service, MPI_INFO_NULL, port);
        CHECK(class_of(MPI_Comm_connect(port, brief, 0, half, &other)) == MPI_ERR_PORT);
    }
    MPI_Barrier(WORLD);
    CHECK((rank == size - 1 ? MPI_Comm_connect : MPI_Comm_accept)(port, MPI_INFO_NULL, 0, half, &other) == MPI_SUCCESS);
    MPI_Allreduce(&(int){1}, &theirs, 1, MPI_INT, MPI_SUM, other);
    CHECK(theirs == (rank == size - 1 ? size - 1 : 1));
    MPI_Comm_disconnect(&other);
    if (rank == 0) {
        CHECK(MPI_Unpublish_name(service, MPI_INFO_NULL, port) == MPI_SUCCESS && MPI_Close_port(port) == MPI_SUCCESS);
        CHECK(class_of(MPI_Close_port(port)) == MPI_ERR_PORT);
    }
    CHECK(class_of(MPI_Comm_accept(port, MPI_INFO_NULL, 0, WORLD, &other)) == MPI_ERR_PORT);

    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && shutdown(ends[1], SHUT_WR) == 0);
    CHECK(class_of(MPI_Comm_join(ends[0], &other)) == MPI_ERR_PORT && class_of(MPI_Comm_join(-1, &other)) == MPI_ERR_ARG);
}

/* What only the root can see to be wrong must fail the call on the other ranks too. */
#define FAILS(call, at_root, elsewhere) CHECK(class_of(call) == (rank == 0 ? at_root : elsewhere) && other == MPI_COMM_NULL)

static void mistakes_at_the_root(char *self)
{
    MPI_Comm other;
    MPI_Info info, freed;
    MPI_Info_create(&info);
    for (char **timeout = (char *[]){"0", "-1", "nan", "soon", NULL}; *timeout; timeout++) {
        MPI_Info_set(info, "timeout", *timeout);
        FAILS(MPI_Comm_connect("port", info, 0, WORLD, &other), MPI_ERR_INFO_VALUE, MPI_ERR_PORT);
    }
    freed = info;
    MPI_Info_free(&info);
    FAILS(MPI_Comm_connect(NULL, MPI_INFO_NULL, 0, WORLD, &other), MPI_ERR_PORT, MPI_ERR_PORT);
    FAILS(MPI_Comm_connect("port", freed, 0, WORLD, &other), MPI_ERR_INFO, MPI_ERR_PORT);
    FAILS(MPI_Comm_accept(NULL, MPI_INFO_NULL, 0, WORLD, &other), MPI_ERR_PORT, MPI_ERR_PORT);
    FAILS(MPI_Comm_accept("port", freed, 0, WORLD, &other), MPI_ERR_INFO, MPI_ERR_PORT);
    FAILS(MPI_Comm_spawn(self, MPI_ARGV_NULL, 1, freed, 0, WORLD, &other, MPI_ERRCODES_IGNORE), MPI_ERR_INFO, MPI_ERR_SPAWN);
    FAILS(MPI_Comm_spawn_multiple(-1, &self, MPI_ARGVS_NULL, (int[]){1}, &info, 0, WORLD, &other, MPI_ERRCODES_IGNORE), MPI_ERR_COUNT, MPI_ERR_SPAWN);
    FAILS(MPI_Comm_spawn_multiple(1, &self, MPI_ARGVS_NULL, NULL, &info, 0, WORLD, &other, MPI_ERRCODES_IGNORE), MPI_ERR_ARG, MPI_ERR_SPAWN);
}

int main(int argc, char **argv)
{
    MPI_Comm parent;
    begin(MPI_THREAD_SINGLE);
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL)
        return child(parent, argc, argv);
    CHECK(attribute(MPI_UNIVERSE_SIZE) == (argc > 1 ? atoi(argv[1]) : -1));
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    spawning(argv[0]);
    mistakes_at_the_root(argv[0]);
    connecting(argv[0]);
    return end();
}
