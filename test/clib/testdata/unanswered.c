/* Connects to a port on which nobody accepts, under MPIR_CVAR_CH4_COMM_CONNECT_TIMEOUT=0.02. */
#include "check.h"

int main(void)
{
    char port[MPI_MAX_PORT_NAME], text[MPI_MAX_ERROR_STRING];
    MPI_Comm other;
    int length;
    begin(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Open_port(MPI_INFO_NULL, port);
    int code = MPI_Comm_connect(port, MPI_INFO_NULL, 0, WORLD, &other);
    MPI_Error_string(code, text, &length);
    CHECK(class_of(code) == MPI_ERR_PORT && strstr(text, "20ms"));
    MPI_Close_port(port);
    return end();
}
