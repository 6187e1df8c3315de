/* Which MPI library was the program linked with? */
#define _GNU_SOURCE
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shim.h"

enum { MPICH = 1, STANDARD = 2, OPEN_MPI = 4 };

static int family(const char *library)
{
    if (!strcmp(library, "libmpi.so.12") || !strcmp(library, "libmpich.so.12"))
        return MPICH;
    if (!strcmp(library, "libmpi_abi.so.1"))
        return STANDARD;
    return !strcmp(library, "libmpi.so.40") || !strcmp(library, "libmpi.so.20") ? OPEN_MPI : 0;
}

static int note_needs(struct dl_phdr_info *object, size_t size, void *families)
{
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *dynamic = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        ElfW(Addr) strings = 0;
        for (const ElfW(Dyn) *d = dynamic; d->d_tag != DT_NULL; d++)
            if (d->d_tag == DT_STRTAB) /* the loader relocates this only where it can write */
                strings = d->d_un.d_ptr + (d->d_un.d_ptr < object->dlpi_addr ? object->dlpi_addr : 0);
        for (const ElfW(Dyn) *d = dynamic; d->d_tag != DT_NULL; d++)
            if (d->d_tag == DT_NEEDED)
                *(int *)families |= family((char *)strings + d->d_un.d_val);
    }
    return 0;
}

int uses_standard_abi(void)
{
    int families = 0;
    dl_iterate_phdr(note_needs, &families);
    if (families & OPEN_MPI) {
        fprintf(stderr, "xmpi: %s is linked against Open MPI, whose ABI xmpi does not have: rebuild it with xmpicc\n",
                program_invocation_name);
        exit(1);
    }
    /* A program that opened a shim by name needs neither, and means that one. */
    return families == MPICH || families == STANDARD ? families == STANDARD : STANDARD_ABI;
}
