/* Runs on three ranks. */
#include "check.h"

static void grids(void)
{
    MPI_Comm grid, part;
    int dims[3] = {0}, periods[2], coords[2], n, kind;
    MPI_Dims_create(360, 3, dims);
    CHECK(HOLDS(dims, 10, 6, 6));
    MPI_Cart_map(WORLD, 1, (int[]){2}, (int[]){0}, &n);
    CHECK(n == (rank < 2 ? rank : MPI_UNDEFINED));

    MPI_Cart_create(WORLD, 2, (int[]){1, 3}, (int[]){0, 1}, 0, &grid);
    MPI_Topo_test(grid, &kind);
    MPI_Cart_get(grid, 2, dims, periods, coords);
    CHECK(kind == MPI_CART && HOLDS(dims, 1, 3) && HOLDS(periods, 0, 1) && HOLDS(coords, 0, rank));
    MPI_Cart_rank(grid, (int[]){0, rank - 1}, &n);
    MPI_Cart_coords(grid, next, 2, coords);
    CHECK(n == previous && HOLDS(coords, 0, next));

    for (int keep = 0; keep < 2; keep++) { /* with no dimension left, every rank is a grid by itself */
        MPI_Cart_sub(grid, (int[]){0, keep}, &part);
        MPI_Cartdim_get(part, &dims[0]);
        MPI_Comm_size(part, &n);
        CHECK(dims[0] == keep && n == (keep ? 3 : 1));
    }
}

static void graph(void)
{
    const int star_index[] = {2, 3, 4}, star_edges[] = {1, 2, 0, 0};
    int index[3], edges[4], nodes, n;
    MPI_Comm star;
    MPI_Graph_map(WORLD, 3, star_index, star_edges, &n);
    CHECK(n == rank);
    MPI_Graph_create(WORLD, 3, star_index, star_edges, 0, &star);
    MPI_Graphdims_get(star, &nodes, &n);
    MPI_Graph_get(star, 3, 4, index, edges);
    CHECK(nodes == 3 && n == 4 && HOLDS(index, 2, 3, 4) && HOLDS(edges, 1, 2, 0, 0));
    MPI_Graph_neighbors_count(star, rank, &n);
    MPI_Graph_neighbors(star, rank, n, edges);
    CHECK(rank ? n == 1 && edges[0] == 0 : n == 2 && HOLDS(edges, 1, 2));
}

static void weighted_ring(void)
{
    int found[4];
    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, (int[]){10 + previous}, 1, &next, (int[]){10 + rank}, MPI_INFO_NULL, 0, &ring);
    MPI_Dist_graph_neighbors(ring, 1, &found[0], &found[1], 1, &found[2], &found[3]);
    CHECK(HOLDS(found, previous, 10 + previous, next, 10 + rank));
}

int main(void)
{
    begin(MPI_THREAD_SINGLE);
    grids();
    graph();
    weighted_ring();
    return end();
}
