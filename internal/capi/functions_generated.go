// Code generated from internal/capi/abi/table. DO NOT EDIT.

package capi

import "github.com/xmpi-go/xmpi"

var functions = [...]function{
	{"MPI_Comm_create_keyval", serveCommcreatekeyval, 4, blocking, false},
	{"MPI_Comm_free_keyval", serveCommfreekeyval, 1, blocking, false},
	{"MPI_Comm_set_attr", serveCommsetattr, 3, blocking, false},
	{"MPI_Comm_get_attr", serveCommgetattr, 4, blocking, false},
	{"MPI_Comm_delete_attr", serveCommdeleteattr, 2, blocking, false},
	{"MPI_Comm_set_name", serveCommsetname, 2, blocking, false},
	{"MPI_Comm_get_name", serveCommgetname, 3, blocking, false},
	{"MPI_Type_create_keyval", serveTypecreatekeyval, 4, blocking, false},
	{"MPI_Type_free_keyval", serveTypefreekeyval, 1, blocking, false},
	{"MPI_Type_set_attr", serveTypesetattr, 3, blocking, false},
	{"MPI_Type_get_attr", serveTypegetattr, 4, blocking, false},
	{"MPI_Type_delete_attr", serveTypedeleteattr, 2, blocking, false},
	{"MPI_Type_set_name", serveTypesetname, 2, blocking, false},
	{"MPI_Type_get_name", serveTypegetname, 3, blocking, false},
	{"MPI_Win_create_keyval", serveWincreatekeyval, 4, blocking, false},
	{"MPI_Win_free_keyval", serveWinfreekeyval, 1, blocking, false},
	{"MPI_Win_set_attr", serveWinsetattr, 3, blocking, false},
	{"MPI_Win_get_attr", serveWingetattr, 4, blocking, false},
	{"MPI_Win_delete_attr", serveWindeleteattr, 2, blocking, false},
	{"MPI_Win_set_name", serveWinsetname, 2, blocking, false},
	{"MPI_Win_get_name", serveWingetname, 3, blocking, false},
	{"MPI_Keyval_create", serveKeyvalcreate, 4, blocking, false},
	{"MPI_Keyval_free", serveKeyvalfree, 1, blocking, false},
	{"MPI_Attr_put", serveAttrput, 3, blocking, false},
	{"MPI_Attr_get", serveAttrget, 4, blocking, false},
	{"MPI_Attr_delete", serveAttrdelete, 2, blocking, false},
	{"MPI_Barrier", serveBarrier, 1, blocking, false},
	{"MPI_Ibarrier", serveBarrier, 2, nonblocking, false},
	{"MPI_Barrier_init", serveBarrier, 3, persistent, false},
	{"MPI_Bcast", serveBcast, 5, blocking, false},
	{"MPI_Bcast_c", serveBcast, 5, blocking, true},
	{"MPI_Ibcast", serveBcast, 6, nonblocking, false},
	{"MPI_Ibcast_c", serveBcast, 6, nonblocking, true},
	{"MPI_Bcast_init", serveBcast, 7, persistent, false},
	{"MPI_Bcast_init_c", serveBcast, 7, persistent, true},
	{"MPI_Gather", serveGather, 8, blocking, false},
	{"MPI_Gather_c", serveGather, 8, blocking, true},
	{"MPI_Igather", serveGather, 9, nonblocking, false},
	{"MPI_Igather_c", serveGather, 9, nonblocking, true},
	{"MPI_Gather_init", serveGather, 10, persistent, false},
	{"MPI_Gather_init_c", serveGather, 10, persistent, true},
	{"MPI_Gatherv", serveGatherv, 9, blocking, false},
	{"MPI_Gatherv_c", serveGatherv, 9, blocking, true},
	{"MPI_Igatherv", serveGatherv, 10, nonblocking, false},
	{"MPI_Igatherv_c", serveGatherv, 10, nonblocking, true},
	{"MPI_Gatherv_init", serveGatherv, 11, persistent, false},
	{"MPI_Gatherv_init_c", serveGatherv, 11, persistent, true},
	{"MPI_Scatter", serveScatter, 8, blocking, false},
	{"MPI_Scatter_c", serveScatter, 8, blocking, true},
	{"MPI_Iscatter", serveScatter, 9, nonblocking, false},
	{"MPI_Iscatter_c", serveScatter, 9, nonblocking, true},
	{"MPI_Scatter_init", serveScatter, 10, persistent, false},
	{"MPI_Scatter_init_c", serveScatter, 10, persistent, true},
	{"MPI_Scatterv", serveScatterv, 9, blocking, false},
	{"MPI_Scatterv_c", serveScatterv, 9, blocking, true},
	{"MPI_Iscatterv", serveScatterv, 10, nonblocking, false},
	{"MPI_Iscatterv_c", serveScatterv, 10, nonblocking, true},
	{"MPI_Scatterv_init", serveScatterv, 11, persistent, false},
	{"MPI_Scatterv_init_c", serveScatterv, 11, persistent, true},
	{"MPI_Allgather", serveAllgather, 7, blocking, false},
	{"MPI_Allgather_c", serveAllgather, 7, blocking, true},
	{"MPI_Iallgather", serveAllgather, 8, nonblocking, false},
	{"MPI_Iallgather_c", serveAllgather, 8, nonblocking, true},
	{"MPI_Allgather_init", serveAllgather, 9, persistent, false},
	{"MPI_Allgather_init_c", serveAllgather, 9, persistent, true},
	{"MPI_Allgatherv", serveAllgatherv, 8, blocking, false},
	{"MPI_Allgatherv_c", serveAllgatherv, 8, blocking, true},
	{"MPI_Iallgatherv", serveAllgatherv, 9, nonblocking, false},
	{"MPI_Iallgatherv_c", serveAllgatherv, 9, nonblocking, true},
	{"MPI_Allgatherv_init", serveAllgatherv, 10, persistent, false},
	{"MPI_Allgatherv_init_c", serveAllgatherv, 10, persistent, true},
	{"MPI_Alltoall", serveAlltoall, 7, blocking, false},
	{"MPI_Alltoall_c", serveAlltoall, 7, blocking, true},
	{"MPI_Ialltoall", serveAlltoall, 8, nonblocking, false},
	{"MPI_Ialltoall_c", serveAlltoall, 8, nonblocking, true},
	{"MPI_Alltoall_init", serveAlltoall, 9, persistent, false},
	{"MPI_Alltoall_init_c", serveAlltoall, 9, persistent, true},
	{"MPI_Alltoallv", serveAlltoallv, 9, blocking, false},
	{"MPI_Alltoallv_c", serveAlltoallv, 9, blocking, true},
	{"MPI_Ialltoallv", serveAlltoallv, 10, nonblocking, false},
	{"MPI_Ialltoallv_c", serveAlltoallv, 10, nonblocking, true},
	{"MPI_Alltoallv_init", serveAlltoallv, 11, persistent, false},
	{"MPI_Alltoallv_init_c", serveAlltoallv, 11, persistent, true},
	{"MPI_Alltoallw", serveAlltoallw, 9, blocking, false},
	{"MPI_Alltoallw_c", serveAlltoallw, 9, blocking, true},
	{"MPI_Ialltoallw", serveAlltoallw, 10, nonblocking, false},
	{"MPI_Ialltoallw_c", serveAlltoallw, 10, nonblocking, true},
	{"MPI_Alltoallw_init", serveAlltoallw, 11, persistent, false},
	{"MPI_Alltoallw_init_c", serveAlltoallw, 11, persistent, true},
	{"MPI_Reduce", serveReduce, 7, blocking, false},
	{"MPI_Reduce_c", serveReduce, 7, blocking, true},
	{"MPI_Ireduce", serveReduce, 8, nonblocking, false},
	{"MPI_Ireduce_c", serveReduce, 8, nonblocking, true},
	{"MPI_Reduce_init", serveReduce, 9, persistent, false},
	{"MPI_Reduce_init_c", serveReduce, 9, persistent, true},
	{"MPI_Allreduce", serveAllreduce, 6, blocking, false},
	{"MPI_Allreduce_c", serveAllreduce, 6, blocking, true},
	{"MPI_Iallreduce", serveAllreduce, 7, nonblocking, false},
	{"MPI_Iallreduce_c", serveAllreduce, 7, nonblocking, true},
	{"MPI_Allreduce_init", serveAllreduce, 8, persistent, false},
	{"MPI_Allreduce_init_c", serveAllreduce, 8, persistent, true},
	{"MPI_Reduce_scatter_block", serveReducescatterblock, 6, blocking, false},
	{"MPI_Reduce_scatter_block_c", serveReducescatterblock, 6, blocking, true},
	{"MPI_Ireduce_scatter_block", serveReducescatterblock, 7, nonblocking, false},
	{"MPI_Ireduce_scatter_block_c", serveReducescatterblock, 7, nonblocking, true},
	{"MPI_Reduce_scatter_block_init", serveReducescatterblock, 8, persistent, false},
	{"MPI_Reduce_scatter_block_init_c", serveReducescatterblock, 8, persistent, true},
	{"MPI_Reduce_scatter", serveReducescatter, 6, blocking, false},
	{"MPI_Reduce_scatter_c", serveReducescatter, 6, blocking, true},
	{"MPI_Ireduce_scatter", serveReducescatter, 7, nonblocking, false},
	{"MPI_Ireduce_scatter_c", serveReducescatter, 7, nonblocking, true},
	{"MPI_Reduce_scatter_init", serveReducescatter, 8, persistent, false},
	{"MPI_Reduce_scatter_init_c", serveReducescatter, 8, persistent, true},
	{"MPI_Scan", serveScan, 6, blocking, false},
	{"MPI_Scan_c", serveScan, 6, blocking, true},
	{"MPI_Iscan", serveScan, 7, nonblocking, false},
	{"MPI_Iscan_c", serveScan, 7, nonblocking, true},
	{"MPI_Scan_init", serveScan, 8, persistent, false},
	{"MPI_Scan_init_c", serveScan, 8, persistent, true},
	{"MPI_Exscan", serveExscan, 6, blocking, false},
	{"MPI_Exscan_c", serveExscan, 6, blocking, true},
	{"MPI_Iexscan", serveExscan, 7, nonblocking, false},
	{"MPI_Iexscan_c", serveExscan, 7, nonblocking, true},
	{"MPI_Exscan_init", serveExscan, 8, persistent, false},
	{"MPI_Exscan_init_c", serveExscan, 8, persistent, true},
	{"MPI_Neighbor_allgather", serveNeighborallgather, 7, blocking, false},
	{"MPI_Neighbor_allgather_c", serveNeighborallgather, 7, blocking, true},
	{"MPI_Ineighbor_allgather", serveNeighborallgather, 8, nonblocking, false},
	{"MPI_Ineighbor_allgather_c", serveNeighborallgather, 8, nonblocking, true},
	{"MPI_Neighbor_allgather_init", serveNeighborallgather, 9, persistent, false},
	{"MPI_Neighbor_allgather_init_c", serveNeighborallgather, 9, persistent, true},
	{"MPI_Neighbor_allgatherv", serveNeighborallgatherv, 8, blocking, false},
	{"MPI_Neighbor_allgatherv_c", serveNeighborallgatherv, 8, blocking, true},
	{"MPI_Ineighbor_allgatherv", serveNeighborallgatherv, 9, nonblocking, false},
	{"MPI_Ineighbor_allgatherv_c", serveNeighborallgatherv, 9, nonblocking, true},
	{"MPI_Neighbor_allgatherv_init", serveNeighborallgatherv, 10, persistent, false},
	{"MPI_Neighbor_allgatherv_init_c", serveNeighborallgatherv, 10, persistent, true},
	{"MPI_Neighbor_alltoall", serveNeighboralltoall, 7, blocking, false},
	{"MPI_Neighbor_alltoall_c", serveNeighboralltoall, 7, blocking, true},
	{"MPI_Ineighbor_alltoall", serveNeighboralltoall, 8, nonblocking, false},
	{"MPI_Ineighbor_alltoall_c", serveNeighboralltoall, 8, nonblocking, true},
	{"MPI_Neighbor_alltoall_init", serveNeighboralltoall, 9, persistent, false},
	{"MPI_Neighbor_alltoall_init_c", serveNeighboralltoall, 9, persistent, true},
	{"MPI_Neighbor_alltoallv", serveNeighboralltoallv, 9, blocking, false},
	{"MPI_Neighbor_alltoallv_c", serveNeighboralltoallv, 9, blocking, true},
	{"MPI_Ineighbor_alltoallv", serveNeighboralltoallv, 10, nonblocking, false},
	{"MPI_Ineighbor_alltoallv_c", serveNeighboralltoallv, 10, nonblocking, true},
	{"MPI_Neighbor_alltoallv_init", serveNeighboralltoallv, 11, persistent, false},
	{"MPI_Neighbor_alltoallv_init_c", serveNeighboralltoallv, 11, persistent, true},
	{"MPI_Neighbor_alltoallw", serveNeighboralltoallw, 9, blocking, false},
	{"MPI_Neighbor_alltoallw_c", serveNeighboralltoallw, 9, blocking, true},
	{"MPI_Ineighbor_alltoallw", serveNeighboralltoallw, 10, nonblocking, false},
	{"MPI_Ineighbor_alltoallw_c", serveNeighboralltoallw, 10, nonblocking, true},
	{"MPI_Neighbor_alltoallw_init", serveNeighboralltoallw, 11, persistent, false},
	{"MPI_Neighbor_alltoallw_init_c", serveNeighboralltoallw, 11, persistent, true},
	{"MPI_Reduce_local", serveReducelocal, 5, blocking, false},
	{"MPI_Reduce_local_c", serveReducelocal, 5, blocking, true},
	{"MPI_Op_create", serveOpcreate, 3, blocking, false},
	{"MPI_Op_create_c", serveOpcreate, 3, blocking, true},
	{"MPI_Op_commutative", serveOpcommutative, 2, blocking, false},
	{"MPI_Op_free", serveOpfree, 1, blocking, false},
	{"MPI_Group_size", serveGroupsize, 2, blocking, false},
	{"MPI_Group_rank", serveGrouprank, 2, blocking, false},
	{"MPI_Group_translate_ranks", serveGrouptranslateranks, 5, blocking, false},
	{"MPI_Group_compare", serveGroupcompare, 3, blocking, false},
	{"MPI_Group_union", serveGroupunion, 3, blocking, false},
	{"MPI_Group_intersection", serveGroupintersection, 3, blocking, false},
	{"MPI_Group_difference", serveGroupdifference, 3, blocking, false},
	{"MPI_Group_incl", serveGroupincl, 4, blocking, false},
	{"MPI_Group_excl", serveGroupexcl, 4, blocking, false},
	{"MPI_Group_range_incl", serveGrouprangeincl, 4, blocking, false},
	{"MPI_Group_range_excl", serveGrouprangeexcl, 4, blocking, false},
	{"MPI_Group_free", serveGroupfree, 1, blocking, false},
	{"MPI_Comm_rank", serveCommrank, 2, blocking, false},
	{"MPI_Comm_size", serveCommsize, 2, blocking, false},
	{"MPI_Comm_group", serveCommgroup, 2, blocking, false},
	{"MPI_Comm_compare", serveCommcompare, 3, blocking, false},
	{"MPI_Comm_dup", serveCommdup, 2, blocking, false},
	{"MPI_Comm_dup_with_info", serveCommdupwithinfo, 3, blocking, false},
	{"MPI_Comm_idup", serveCommidup, 3, blocking, false},
	{"MPI_Comm_idup_with_info", serveCommidupwithinfo, 4, blocking, false},
	{"MPI_Comm_create", serveCommcreate, 3, blocking, false},
	{"MPI_Comm_create_group", serveCommcreategroup, 4, blocking, false},
	{"MPI_Comm_create_from_group", serveCommcreatefromgroup, 5, blocking, false},
	{"MPI_Comm_split", serveCommsplit, 4, blocking, false},
	{"MPI_Comm_split_type", serveCommsplittype, 5, blocking, false},
	{"MPI_Comm_free", serveCommfree, 1, blocking, false},
	{"MPI_Comm_disconnect", serveCommdisconnect, 1, blocking, false},
	{"MPI_Comm_get_parent", serveCommgetparent, 1, blocking, false},
	{"MPI_Comm_set_info", serveCommsetinfo, 2, blocking, false},
	{"MPI_Comm_get_info", serveCommgetinfo, 2, blocking, false},
	{"MPI_Comm_test_inter", serveCommtestinter, 2, blocking, false},
	{"MPI_Comm_remote_size", serveCommremotesize, 2, blocking, false},
	{"MPI_Comm_remote_group", serveCommremotegroup, 2, blocking, false},
	{"MPI_Intercomm_create", serveIntercommcreate, 6, blocking, false},
	{"MPI_Intercomm_create_from_groups", serveIntercommcreatefromgroups, 8, blocking, false},
	{"MPI_Intercomm_merge", serveIntercommmerge, 3, blocking, false},
	{"MPI_Topo_test", serveTopotest, 2, blocking, false},
	{"MPI_Dims_create", serveDimscreate, 3, blocking, false},
	{"MPI_Cart_create", serveCartcreate, 6, blocking, false},
	{"MPI_Cart_sub", serveCartsub, 3, blocking, false},
	{"MPI_Cart_map", serveCartmap, 5, blocking, false},
	{"MPI_Cartdim_get", serveCartdimget, 2, blocking, false},
	{"MPI_Cart_get", serveCartget, 5, blocking, false},
	{"MPI_Cart_rank", serveCartrank, 3, blocking, false},
	{"MPI_Cart_coords", serveCartcoords, 4, blocking, false},
	{"MPI_Cart_shift", serveCartshift, 5, blocking, false},
	{"MPI_Graph_create", serveGraphcreate, 6, blocking, false},
	{"MPI_Graph_map", serveGraphmap, 5, blocking, false},
	{"MPI_Graphdims_get", serveGraphdimsget, 3, blocking, false},
	{"MPI_Graph_get", serveGraphget, 5, blocking, false},
	{"MPI_Graph_neighbors_count", serveGraphneighborscount, 3, blocking, false},
	{"MPI_Graph_neighbors", serveGraphneighbors, 4, blocking, false},
	{"MPI_Dist_graph_create", serveDistgraphcreate, 9, blocking, false},
	{"MPI_Dist_graph_create_adjacent", serveDistgraphcreateadjacent, 10, blocking, false},
	{"MPI_Dist_graph_neighbors_count", serveDistgraphneighborscount, 4, blocking, false},
	{"MPI_Dist_graph_neighbors", serveDistgraphneighbors, 7, blocking, false},
	{"MPI_Comm_spawn", serveCommspawn, 8, blocking, false},
	{"MPI_Comm_spawn_multiple", serveCommspawnmultiple, 9, blocking, false},
	{"MPI_Comm_accept", serveCommaccept, 5, blocking, false},
	{"MPI_Comm_connect", serveCommconnect, 5, blocking, false},
	{"MPI_Comm_join", serveCommjoin, 2, blocking, false},
	{"MPI_Open_port", serveOpenport, 2, blocking, false},
	{"MPI_Close_port", serveCloseport, 1, blocking, false},
	{"MPI_Publish_name", servePublishname, 3, blocking, false},
	{"MPI_Unpublish_name", serveUnpublishname, 3, blocking, false},
	{"MPI_Lookup_name", serveLookupname, 3, blocking, false},
	{"MPI_Type_contiguous", serveTypecontiguous, 3, blocking, false},
	{"MPI_Type_contiguous_c", serveTypecontiguous, 3, blocking, true},
	{"MPI_Type_vector", serveTypevector, 5, blocking, false},
	{"MPI_Type_vector_c", serveTypevector, 5, blocking, true},
	{"MPI_Type_create_hvector", serveTypecreatehvector, 5, blocking, false},
	{"MPI_Type_create_hvector_c", serveTypecreatehvector, 5, blocking, true},
	{"MPI_Type_indexed", serveTypeindexed, 5, blocking, false},
	{"MPI_Type_indexed_c", serveTypeindexed, 5, blocking, true},
	{"MPI_Type_create_hindexed", serveTypecreatehindexed, 5, blocking, false},
	{"MPI_Type_create_hindexed_c", serveTypecreatehindexed, 5, blocking, true},
	{"MPI_Type_create_indexed_block", serveTypecreateindexedblock, 5, blocking, false},
	{"MPI_Type_create_indexed_block_c", serveTypecreateindexedblock, 5, blocking, true},
	{"MPI_Type_create_hindexed_block", serveTypecreatehindexedblock, 5, blocking, false},
	{"MPI_Type_create_hindexed_block_c", serveTypecreatehindexedblock, 5, blocking, true},
	{"MPI_Type_create_struct", serveTypecreatestruct, 5, blocking, false},
	{"MPI_Type_create_struct_c", serveTypecreatestruct, 5, blocking, true},
	{"MPI_Type_create_subarray", serveTypecreatesubarray, 7, blocking, false},
	{"MPI_Type_create_subarray_c", serveTypecreatesubarray, 7, blocking, true},
	{"MPI_Type_create_darray", serveTypecreatedarray, 10, blocking, false},
	{"MPI_Type_create_darray_c", serveTypecreatedarray, 10, blocking, true},
	{"MPI_Type_create_resized", serveTypecreateresized, 4, blocking, false},
	{"MPI_Type_create_resized_c", serveTypecreateresized, 4, blocking, true},
	{"MPI_Type_dup", serveTypedup, 2, blocking, false},
	{"MPI_Type_create_f90_integer", serveTypecreatef90integer, 2, blocking, false},
	{"MPI_Type_create_f90_real", serveTypecreatef90real, 3, blocking, false},
	{"MPI_Type_create_f90_complex", serveTypecreatef90complex, 3, blocking, false},
	{"MPI_Type_match_size", serveTypematchsize, 3, blocking, false},
	{"MPI_Type_get_value_index", serveTypegetvalueindex, 3, blocking, false},
	{"MPI_Type_commit", serveTypecommit, 1, blocking, false},
	{"MPI_Type_free", serveTypefree, 1, blocking, false},
	{"MPI_Type_size", serveTypesize, 2, blocking, false},
	{"MPI_Type_size_c", serveTypesize, 2, blocking, true},
	{"MPI_Type_size_x", serveTypesizex, 2, blocking, false},
	{"MPI_Type_get_extent", serveTypegetextent, 3, blocking, false},
	{"MPI_Type_get_extent_c", serveTypegetextent, 3, blocking, true},
	{"MPI_Type_get_extent_x", serveTypegetextentx, 3, blocking, false},
	{"MPI_Type_get_true_extent", serveTypegettrueextent, 3, blocking, false},
	{"MPI_Type_get_true_extent_c", serveTypegettrueextent, 3, blocking, true},
	{"MPI_Type_get_true_extent_x", serveTypegettrueextentx, 3, blocking, false},
	{"MPI_Type_get_envelope", serveTypegetenvelope, 5, blocking, false},
	{"MPI_Type_get_envelope_c", serveTypegetenvelopec, 6, blocking, true},
	{"MPI_Type_get_contents", serveTypegetcontents, 7, blocking, false},
	{"MPI_Type_get_contents_c", serveTypegetcontentsc, 9, blocking, true},
	{"MPI_Get_address", nil, 2, blocking, false},
	{"MPI_Aint_add", nil, 2, blocking, false},
	{"MPI_Aint_diff", nil, 2, blocking, false},
	{"MPI_Pack", servePack, 7, blocking, false},
	{"MPI_Pack_c", servePack, 7, blocking, true},
	{"MPI_Unpack", serveUnpack, 7, blocking, false},
	{"MPI_Unpack_c", serveUnpack, 7, blocking, true},
	{"MPI_Pack_size", servePacksize, 4, blocking, false},
	{"MPI_Pack_size_c", servePacksize, 4, blocking, true},
	{"MPI_Pack_external", servePackexternal, 7, blocking, false},
	{"MPI_Pack_external_c", servePackexternal, 7, blocking, true},
	{"MPI_Unpack_external", serveUnpackexternal, 7, blocking, false},
	{"MPI_Unpack_external_c", serveUnpackexternal, 7, blocking, true},
	{"MPI_Pack_external_size", servePackexternalsize, 4, blocking, false},
	{"MPI_Pack_external_size_c", servePackexternalsize, 4, blocking, true},
	{"MPI_Address", nil, 2, blocking, false},
	{"MPI_Type_hvector", serveTypehvector, 5, blocking, false},
	{"MPI_Type_hindexed", serveTypehindexed, 5, blocking, false},
	{"MPI_Type_struct", serveTypestruct, 5, blocking, false},
	{"MPI_Type_extent", serveTypeextent, 2, blocking, false},
	{"MPI_Type_lb", serveTypelb, 2, blocking, false},
	{"MPI_Type_ub", serveTypeub, 2, blocking, false},
	{"MPI_Init", serveInit, 2, blocking, false},
	{"MPI_Init_thread", serveInitthread, 4, blocking, false},
	{"MPI_Finalize", serveFinalize, 0, blocking, false},
	{"MPI_Initialized", nil, 1, blocking, false},
	{"MPI_Finalized", nil, 1, blocking, false},
	{"MPI_Abort", serveAbort, 2, blocking, false},
	{"MPI_Query_thread", nil, 1, blocking, false},
	{"MPI_Is_thread_main", nil, 1, blocking, false},
	{"MPI_Get_version", nil, 2, blocking, false},
	{"MPI_Get_library_version", nil, 2, blocking, false},
	{"MPI_Get_processor_name", nil, 2, blocking, false},
	{"MPI_Get_hw_resource_info", serveGethwresourceinfo, 1, blocking, false},
	{"MPI_Alloc_mem", serveAllocmem, 3, blocking, false},
	{"MPI_Free_mem", serveFreemem, 1, blocking, false},
	{"MPI_Wtime", nil, 0, blocking, false},
	{"MPI_Wtick", nil, 0, blocking, false},
	{"MPI_Pcontrol", nil, 2, blocking, false},
	{"MPI_Abi_get_version", nil, 2, blocking, false},
	{"MPI_Abi_get_info", nil, 1, blocking, false},
	{"MPI_Abi_get_fortran_info", serveAbigetfortraninfo, 1, blocking, false},
	{"MPI_Abi_get_fortran_booleans", serveAbigetfortranbooleans, 4, blocking, false},
	{"MPI_Abi_set_fortran_info", serveAbisetfortraninfo, 1, blocking, false},
	{"MPI_Abi_set_fortran_booleans", serveAbisetfortranbooleans, 3, blocking, false},
	{"MPI_Session_init", serveSessioninit, 3, blocking, false},
	{"MPI_Session_finalize", serveSessionfinalize, 1, blocking, false},
	{"MPI_Session_get_info", serveSessiongetinfo, 2, blocking, false},
	{"MPI_Session_get_num_psets", serveSessiongetnumpsets, 3, blocking, false},
	{"MPI_Session_get_nth_pset", serveSessiongetnthpset, 5, blocking, false},
	{"MPI_Session_get_pset_info", serveSessiongetpsetinfo, 3, blocking, false},
	{"MPI_Group_from_session_pset", serveGroupfromsessionpset, 3, blocking, false},
	{"MPI_Info_create", nil, 1, blocking, false},
	{"MPI_Info_create_env", nil, 3, blocking, false},
	{"MPI_Info_dup", nil, 2, blocking, false},
	{"MPI_Info_free", nil, 1, blocking, false},
	{"MPI_Info_set", nil, 3, blocking, false},
	{"MPI_Info_delete", nil, 2, blocking, false},
	{"MPI_Info_get", nil, 5, blocking, false},
	{"MPI_Info_get_string", nil, 5, blocking, false},
	{"MPI_Info_get_valuelen", nil, 4, blocking, false},
	{"MPI_Info_get_nkeys", nil, 2, blocking, false},
	{"MPI_Info_get_nthkey", nil, 3, blocking, false},
	{"MPI_Error_class", nil, 2, blocking, false},
	{"MPI_Error_string", nil, 3, blocking, false},
	{"MPI_Add_error_class", nil, 1, blocking, false},
	{"MPI_Add_error_code", nil, 2, blocking, false},
	{"MPI_Add_error_string", nil, 2, blocking, false},
	{"MPI_Remove_error_class", nil, 1, blocking, false},
	{"MPI_Remove_error_code", nil, 1, blocking, false},
	{"MPI_Remove_error_string", nil, 1, blocking, false},
	{"MPI_Errhandler_free", nil, 1, blocking, false},
	{"MPI_Comm_create_errhandler", nil, 2, blocking, false},
	{"MPI_Comm_set_errhandler", serveCommseterrhandler, 2, blocking, false},
	{"MPI_Comm_get_errhandler", serveCommgeterrhandler, 2, blocking, false},
	{"MPI_Comm_call_errhandler", serveCommcallerrhandler, 2, blocking, false},
	{"MPI_Win_create_errhandler", nil, 2, blocking, false},
	{"MPI_Win_set_errhandler", serveWinseterrhandler, 2, blocking, false},
	{"MPI_Win_get_errhandler", serveWingeterrhandler, 2, blocking, false},
	{"MPI_Win_call_errhandler", serveWincallerrhandler, 2, blocking, false},
	{"MPI_Session_create_errhandler", nil, 2, blocking, false},
	{"MPI_Session_set_errhandler", serveSessionseterrhandler, 2, blocking, false},
	{"MPI_Session_get_errhandler", serveSessiongeterrhandler, 2, blocking, false},
	{"MPI_Session_call_errhandler", serveSessioncallerrhandler, 2, blocking, false},
	{"MPI_File_create_errhandler", nil, 2, blocking, false},
	{"MPI_File_set_errhandler", serveFileseterrhandler, 2, blocking, false},
	{"MPI_File_get_errhandler", serveFilegeterrhandler, 2, blocking, false},
	{"MPI_File_call_errhandler", serveFilecallerrhandler, 2, blocking, false},
	{"MPIX_Raise", serveMPIXRaise, 3, blocking, false},
	{"MPI_Errhandler_create", nil, 2, blocking, false},
	{"MPI_Errhandler_set", serveErrhandlerset, 2, blocking, false},
	{"MPI_Errhandler_get", serveErrhandlerget, 2, blocking, false},
	{"MPIX_Comm_revoke", serveMPIXCommrevoke, 1, blocking, false},
	{"MPIX_Comm_is_revoked", serveMPIXCommisrevoked, 2, blocking, false},
	{"MPIX_Comm_agree", serveMPIXCommagree, 2, blocking, false},
	{"MPIX_Comm_shrink", serveMPIXCommshrink, 2, blocking, false},
	{"MPIX_Comm_get_failed", serveMPIXCommgetfailed, 2, blocking, false},
	{"MPIX_Comm_ack_failed", serveMPIXCommackfailed, 3, blocking, false},
	{"MPIX_Comm_failure_ack", serveMPIXCommfailureack, 1, blocking, false},
	{"MPIX_Comm_failure_get_acked", serveMPIXCommfailuregetacked, 2, blocking, false},
	{"MPI_File_close", serveFileclose, 1, blocking, false},
	{"MPI_File_delete", serveFiledelete, 2, blocking, false},
	{"MPI_File_get_amode", serveFilegetamode, 2, blocking, false},
	{"MPI_File_get_atomicity", serveFilegetatomicity, 2, blocking, false},
	{"MPI_File_get_byte_offset", serveFilegetbyteoffset, 3, blocking, false},
	{"MPI_File_get_group", serveFilegetgroup, 2, blocking, false},
	{"MPI_File_get_info", serveFilegetinfo, 2, blocking, false},
	{"MPI_File_get_position", serveFilegetposition, 2, blocking, false},
	{"MPI_File_get_position_shared", serveFilegetpositionshared, 2, blocking, false},
	{"MPI_File_get_size", serveFilegetsize, 2, blocking, false},
	{"MPI_File_get_type_extent", serveFilegettypeextent, 3, blocking, false},
	{"MPI_File_get_type_extent_c", serveFilegettypeextent, 3, blocking, true},
	{"MPI_File_get_view", serveFilegetview, 5, blocking, false},
	{"MPI_File_iread", serveFileiread, 5, blocking, false},
	{"MPI_File_iread_c", serveFileiread, 5, blocking, true},
	{"MPI_File_iread_all", serveFileireadall, 5, blocking, false},
	{"MPI_File_iread_all_c", serveFileireadall, 5, blocking, true},
	{"MPI_File_iread_at", serveFileireadat, 6, blocking, false},
	{"MPI_File_iread_at_c", serveFileireadat, 6, blocking, true},
	{"MPI_File_iread_at_all", serveFileireadatall, 6, blocking, false},
	{"MPI_File_iread_at_all_c", serveFileireadatall, 6, blocking, true},
	{"MPI_File_iread_shared", serveFileireadshared, 5, blocking, false},
	{"MPI_File_iread_shared_c", serveFileireadshared, 5, blocking, true},
	{"MPI_File_iwrite", serveFileiwrite, 5, blocking, false},
	{"MPI_File_iwrite_c", serveFileiwrite, 5, blocking, true},
	{"MPI_File_iwrite_all", serveFileiwriteall, 5, blocking, false},
	{"MPI_File_iwrite_all_c", serveFileiwriteall, 5, blocking, true},
	{"MPI_File_iwrite_at", serveFileiwriteat, 6, blocking, false},
	{"MPI_File_iwrite_at_c", serveFileiwriteat, 6, blocking, true},
	{"MPI_File_iwrite_at_all", serveFileiwriteatall, 6, blocking, false},
	{"MPI_File_iwrite_at_all_c", serveFileiwriteatall, 6, blocking, true},
	{"MPI_File_iwrite_shared", serveFileiwriteshared, 5, blocking, false},
	{"MPI_File_iwrite_shared_c", serveFileiwriteshared, 5, blocking, true},
	{"MPI_File_open", serveFileopen, 5, blocking, false},
	{"MPI_File_preallocate", serveFilepreallocate, 2, blocking, false},
	{"MPI_File_read", serveFileread, 5, blocking, false},
	{"MPI_File_read_c", serveFileread, 5, blocking, true},
	{"MPI_File_read_all", serveFilereadall, 5, blocking, false},
	{"MPI_File_read_all_c", serveFilereadall, 5, blocking, true},
	{"MPI_File_read_all_begin", serveFilereadallbegin, 4, blocking, false},
	{"MPI_File_read_all_begin_c", serveFilereadallbegin, 4, blocking, true},
	{"MPI_File_read_all_end", serveFilereadallend, 3, blocking, false},
	{"MPI_File_read_at", serveFilereadat, 6, blocking, false},
	{"MPI_File_read_at_c", serveFilereadat, 6, blocking, true},
	{"MPI_File_read_at_all", serveFilereadatall, 6, blocking, false},
	{"MPI_File_read_at_all_c", serveFilereadatall, 6, blocking, true},
	{"MPI_File_read_at_all_begin", serveFilereadatallbegin, 5, blocking, false},
	{"MPI_File_read_at_all_begin_c", serveFilereadatallbegin, 5, blocking, true},
	{"MPI_File_read_at_all_end", serveFilereadatallend, 3, blocking, false},
	{"MPI_File_read_ordered", serveFilereadordered, 5, blocking, false},
	{"MPI_File_read_ordered_c", serveFilereadordered, 5, blocking, true},
	{"MPI_File_read_ordered_begin", serveFilereadorderedbegin, 4, blocking, false},
	{"MPI_File_read_ordered_begin_c", serveFilereadorderedbegin, 4, blocking, true},
	{"MPI_File_read_ordered_end", serveFilereadorderedend, 3, blocking, false},
	{"MPI_File_read_shared", serveFilereadshared, 5, blocking, false},
	{"MPI_File_read_shared_c", serveFilereadshared, 5, blocking, true},
	{"MPI_File_seek", serveFileseek, 3, blocking, false},
	{"MPI_File_seek_shared", serveFileseekshared, 3, blocking, false},
	{"MPI_File_set_atomicity", serveFilesetatomicity, 2, blocking, false},
	{"MPI_File_set_info", serveFilesetinfo, 2, blocking, false},
	{"MPI_File_set_size", serveFilesetsize, 2, blocking, false},
	{"MPI_File_set_view", serveFilesetview, 6, blocking, false},
	{"MPI_File_sync", serveFilesync, 1, blocking, false},
	{"MPI_File_write", serveFilewrite, 5, blocking, false},
	{"MPI_File_write_c", serveFilewrite, 5, blocking, true},
	{"MPI_File_write_all", serveFilewriteall, 5, blocking, false},
	{"MPI_File_write_all_c", serveFilewriteall, 5, blocking, true},
	{"MPI_File_write_all_begin", serveFilewriteallbegin, 4, blocking, false},
	{"MPI_File_write_all_begin_c", serveFilewriteallbegin, 4, blocking, true},
	{"MPI_File_write_all_end", serveFilewriteallend, 3, blocking, false},
	{"MPI_File_write_at", serveFilewriteat, 6, blocking, false},
	{"MPI_File_write_at_c", serveFilewriteat, 6, blocking, true},
	{"MPI_File_write_at_all", serveFilewriteatall, 6, blocking, false},
	{"MPI_File_write_at_all_c", serveFilewriteatall, 6, blocking, true},
	{"MPI_File_write_at_all_begin", serveFilewriteatallbegin, 5, blocking, false},
	{"MPI_File_write_at_all_begin_c", serveFilewriteatallbegin, 5, blocking, true},
	{"MPI_File_write_at_all_end", serveFilewriteatallend, 3, blocking, false},
	{"MPI_File_write_ordered", serveFilewriteordered, 5, blocking, false},
	{"MPI_File_write_ordered_c", serveFilewriteordered, 5, blocking, true},
	{"MPI_File_write_ordered_begin", serveFilewriteorderedbegin, 4, blocking, false},
	{"MPI_File_write_ordered_begin_c", serveFilewriteorderedbegin, 4, blocking, true},
	{"MPI_File_write_ordered_end", serveFilewriteorderedend, 3, blocking, false},
	{"MPI_File_write_shared", serveFilewriteshared, 5, blocking, false},
	{"MPI_File_write_shared_c", serveFilewriteshared, 5, blocking, true},
	{"MPI_Register_datarep", serveRegisterdatarep, 5, blocking, false},
	{"MPI_Register_datarep_c", serveRegisterdatarep, 5, blocking, true},
	{"MPI_Send", serveSend, 6, blocking, false},
	{"MPI_Send_c", serveSend, 6, blocking, true},
	{"MPI_Isend", serveSend, 7, nonblocking, false},
	{"MPI_Isend_c", serveSend, 7, nonblocking, true},
	{"MPI_Send_init", serveSend, 7, persistent, false},
	{"MPI_Send_init_c", serveSend, 7, persistent, true},
	{"MPI_Ssend", serveSsend, 6, blocking, false},
	{"MPI_Ssend_c", serveSsend, 6, blocking, true},
	{"MPI_Issend", serveSsend, 7, nonblocking, false},
	{"MPI_Issend_c", serveSsend, 7, nonblocking, true},
	{"MPI_Ssend_init", serveSsend, 7, persistent, false},
	{"MPI_Ssend_init_c", serveSsend, 7, persistent, true},
	{"MPI_Bsend", serveBsend, 6, blocking, false},
	{"MPI_Bsend_c", serveBsend, 6, blocking, true},
	{"MPI_Ibsend", serveBsend, 7, nonblocking, false},
	{"MPI_Ibsend_c", serveBsend, 7, nonblocking, true},
	{"MPI_Bsend_init", serveBsend, 7, persistent, false},
	{"MPI_Bsend_init_c", serveBsend, 7, persistent, true},
	{"MPI_Rsend", serveRsend, 6, blocking, false},
	{"MPI_Rsend_c", serveRsend, 6, blocking, true},
	{"MPI_Irsend", serveRsend, 7, nonblocking, false},
	{"MPI_Irsend_c", serveRsend, 7, nonblocking, true},
	{"MPI_Rsend_init", serveRsend, 7, persistent, false},
	{"MPI_Rsend_init_c", serveRsend, 7, persistent, true},
	{"MPI_Recv", serveRecv, 7, blocking, false},
	{"MPI_Recv_c", serveRecv, 7, blocking, true},
	{"MPI_Irecv", serveRecv, 7, nonblocking, false},
	{"MPI_Irecv_c", serveRecv, 7, nonblocking, true},
	{"MPI_Recv_init", serveRecv, 7, persistent, false},
	{"MPI_Recv_init_c", serveRecv, 7, persistent, true},
	{"MPI_Sendrecv", serveSendrecv, 12, blocking, false},
	{"MPI_Sendrecv_c", serveSendrecv, 12, blocking, true},
	{"MPI_Isendrecv", serveSendrecv, 12, nonblocking, false},
	{"MPI_Isendrecv_c", serveSendrecv, 12, nonblocking, true},
	{"MPI_Sendrecv_replace", serveSendrecvreplace, 9, blocking, false},
	{"MPI_Sendrecv_replace_c", serveSendrecvreplace, 9, blocking, true},
	{"MPI_Isendrecv_replace", serveSendrecvreplace, 9, nonblocking, false},
	{"MPI_Isendrecv_replace_c", serveSendrecvreplace, 9, nonblocking, true},
	{"MPI_Probe", serveProbe, 4, blocking, false},
	{"MPI_Iprobe", serveIprobe, 5, blocking, false},
	{"MPI_Mprobe", serveMprobe, 5, blocking, false},
	{"MPI_Improbe", serveImprobe, 6, blocking, false},
	{"MPI_Mrecv", serveMrecv, 5, blocking, false},
	{"MPI_Mrecv_c", serveMrecv, 5, blocking, true},
	{"MPI_Imrecv", serveMrecv, 5, nonblocking, false},
	{"MPI_Imrecv_c", serveMrecv, 5, nonblocking, true},
	{"MPI_Wait", serveWait, 2, blocking, false},
	{"MPI_Test", serveTest, 3, blocking, false},
	{"MPI_Waitall", serveWaitall, 3, blocking, false},
	{"MPI_Testall", serveTestall, 4, blocking, false},
	{"MPI_Waitany", serveWaitany, 4, blocking, false},
	{"MPI_Testany", serveTestany, 5, blocking, false},
	{"MPI_Waitsome", serveWaitsome, 5, blocking, false},
	{"MPI_Testsome", serveTestsome, 5, blocking, false},
	{"MPI_Request_get_status", serveRequestgetstatus, 3, blocking, false},
	{"MPI_Request_get_status_all", serveRequestgetstatusall, 4, blocking, false},
	{"MPI_Request_get_status_any", serveRequestgetstatusany, 5, blocking, false},
	{"MPI_Request_get_status_some", serveRequestgetstatussome, 5, blocking, false},
	{"MPI_Request_free", serveRequestfree, 1, blocking, false},
	{"MPI_Cancel", serveCancel, 1, blocking, false},
	{"MPI_Start", serveStart, 1, blocking, false},
	{"MPI_Startall", serveStartall, 2, blocking, false},
	{"MPI_Grequest_start", serveGrequeststart, 5, blocking, false},
	{"MPI_Grequest_complete", serveGrequestcomplete, 1, blocking, false},
	{"MPI_Get_count", serveGetcount, 3, blocking, false},
	{"MPI_Get_count_c", serveGetcount, 3, blocking, true},
	{"MPI_Get_elements", serveGetelements, 3, blocking, false},
	{"MPI_Get_elements_c", serveGetelements, 3, blocking, true},
	{"MPI_Get_elements_x", serveGetelementsx, 3, blocking, false},
	{"MPI_Test_cancelled", serveTestcancelled, 2, blocking, false},
	{"MPI_Status_get_source", serveStatusgetsource, 2, blocking, false},
	{"MPI_Status_get_tag", serveStatusgettag, 2, blocking, false},
	{"MPI_Status_get_error", serveStatusgeterror, 2, blocking, false},
	{"MPI_Status_set_source", serveStatussetsource, 2, blocking, false},
	{"MPI_Status_set_tag", serveStatussettag, 2, blocking, false},
	{"MPI_Status_set_error", serveStatusseterror, 2, blocking, false},
	{"MPI_Status_set_cancelled", serveStatussetcancelled, 2, blocking, false},
	{"MPI_Status_set_elements", serveStatussetelements, 3, blocking, false},
	{"MPI_Status_set_elements_c", serveStatussetelements, 3, blocking, true},
	{"MPI_Status_set_elements_x", serveStatussetelementsx, 3, blocking, false},
	{"MPI_Buffer_attach", serveBufferattach, 2, blocking, false},
	{"MPI_Buffer_attach_c", serveBufferattach, 2, blocking, true},
	{"MPI_Buffer_detach", serveBufferdetach, 2, blocking, false},
	{"MPI_Buffer_detach_c", serveBufferdetach, 2, blocking, true},
	{"MPI_Buffer_flush", serveBufferflush, 0, blocking, false},
	{"MPI_Buffer_iflush", serveBufferiflush, 1, blocking, false},
	{"MPI_Comm_attach_buffer", serveCommattachbuffer, 3, blocking, false},
	{"MPI_Comm_attach_buffer_c", serveCommattachbuffer, 3, blocking, true},
	{"MPI_Comm_detach_buffer", serveCommdetachbuffer, 3, blocking, false},
	{"MPI_Comm_detach_buffer_c", serveCommdetachbuffer, 3, blocking, true},
	{"MPI_Comm_flush_buffer", serveCommflushbuffer, 1, blocking, false},
	{"MPI_Comm_iflush_buffer", serveCommiflushbuffer, 2, blocking, false},
	{"MPI_Session_attach_buffer", serveSessionattachbuffer, 3, blocking, false},
	{"MPI_Session_attach_buffer_c", serveSessionattachbuffer, 3, blocking, true},
	{"MPI_Session_detach_buffer", serveSessiondetachbuffer, 3, blocking, false},
	{"MPI_Session_detach_buffer_c", serveSessiondetachbuffer, 3, blocking, true},
	{"MPI_Session_flush_buffer", serveSessionflushbuffer, 1, blocking, false},
	{"MPI_Session_iflush_buffer", serveSessioniflushbuffer, 2, blocking, false},
	{"MPI_Psend_init", servePsendinit, 9, blocking, false},
	{"MPI_Precv_init", servePrecvinit, 9, blocking, false},
	{"MPI_Pready", servePready, 2, blocking, false},
	{"MPI_Pready_range", servePreadyrange, 3, blocking, false},
	{"MPI_Pready_list", servePreadylist, 3, blocking, false},
	{"MPI_Parrived", serveParrived, 3, blocking, false},
	{"MPI_Status_c2f", serveStatusc2f, 2, blocking, false},
	{"MPI_Status_f2c", serveStatusf2c, 2, blocking, false},
	{"MPI_Status_c2f08", serveStatusc2f08, 2, blocking, false},
	{"MPI_Status_f082c", serveStatusf082c, 2, blocking, false},
	{"MPI_Status_f2f08", serveStatusf2f08, 2, blocking, false},
	{"MPI_Status_f082f", serveStatusf082f, 2, blocking, false},
	{"MPII_Comm_set_attr", serveMPIICommsetattr, 4, blocking, false},
	{"MPII_Type_set_attr", serveMPIITypesetattr, 4, blocking, false},
	{"MPII_Win_set_attr", serveMPIIWinsetattr, 4, blocking, false},
	{"MPII_Comm_get_attr", serveMPIICommgetattr, 5, blocking, false},
	{"MPII_Type_get_attr", serveMPIITypegetattr, 5, blocking, false},
	{"MPII_Win_get_attr", serveMPIIWingetattr, 5, blocking, false},
	{"MPII_Keyval_set_proxy", serveMPIIKeyvalsetproxy, 3, blocking, false},
	{"MPII_Grequest_set_lang_f77", serveMPIIGrequestsetlangf77, 1, blocking, false},
	{"MPII_Op_set_cxx", serveMPIIOpsetcxx, 2, blocking, false},
	{"MPII_Errhandler_set_cxx", nil, 2, blocking, false},
	{"MPIX_Op_create_x", serveMPIXOpcreatex, 5, blocking, false},
	{"MPIX_Comm_create_errhandler_x", nil, 4, blocking, false},
	{"MPIX_Win_create_errhandler_x", nil, 4, blocking, false},
	{"MPIX_File_create_errhandler_x", nil, 4, blocking, false},
	{"MPIX_Session_create_errhandler_x", nil, 4, blocking, false},
	{"MPIX_GPU_query_support", nil, 0, blocking, false},
	{"MPIX_Query_cuda_support", nil, 0, blocking, false},
	{"MPIX_Query_hip_support", nil, 0, blocking, false},
	{"MPIX_Query_ze_support", nil, 0, blocking, false},
	{"MPII_Comm_get_attr_fort", serveMPIICommgetattrfort, 5, blocking, false},
	{"MPIR_CommGetAttr_fort", serveMPIRCommGetAttrfort, 5, blocking, false},
	{"MPIR_TypeGetAttr", serveMPIRTypeGetAttr, 5, blocking, false},
	{"MPIR_WinGetAttr", serveMPIRWinGetAttr, 5, blocking, false},
	{"MPIR_CommSetAttr", serveMPIRCommSetAttr, 4, blocking, false},
	{"MPIR_TypeSetAttr", serveMPIRTypeSetAttr, 4, blocking, false},
	{"MPIR_WinSetAttr", serveMPIRWinSetAttr, 4, blocking, false},
	{"MPIR_Keyval_set_proxy", serveMPIRKeyvalsetproxy, 3, blocking, false},
	{"MPIR_Grequest_set_lang_f77", serveMPIRGrequestsetlangf77, 1, blocking, false},
	{"MPIR_Op_set_cxx", serveMPIROpsetcxx, 2, blocking, false},
	{"MPIR_Errhandler_set_cxx", nil, 2, blocking, false},
	{"MPIR_Err_create_code", unsupported(-1), 0, blocking, false},
	{"MPIR_Err_return_comm", unsupported(-1), 0, blocking, false},
	{"MPIR_Err_return_comm_create_from_group", unsupported(-1), 0, blocking, false},
	{"MPIR_Err_return_group", unsupported(-1), 0, blocking, false},
	{"MPIR_Err_return_session", unsupported(-1), 0, blocking, false},
	{"MPIR_Err_return_session_init", unsupported(-1), 0, blocking, false},
	{"MPIR_Err_return_win", unsupported(-1), 0, blocking, false},
	{"MPIX_Allreduce_enqueue", unsupported(-1), 0, blocking, false},
	{"MPIX_Allreduce_enqueue_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Async_get_state", unsupported(-1), 0, blocking, false},
	{"MPIX_Async_spawn", unsupported(-1), 0, blocking, false},
	{"MPIX_Async_start", unsupported(-1), 0, blocking, false},
	{"MPIX_Comm_get_stream", unsupported(-1), 0, blocking, false},
	{"MPIX_Comm_test_threadcomm", unsupported(-1), 0, blocking, false},
	{"MPIX_Delete_error_class", unsupported(-1), 0, blocking, false},
	{"MPIX_Delete_error_code", unsupported(-1), 0, blocking, false},
	{"MPIX_Delete_error_string", unsupported(-1), 0, blocking, false},
	{"MPIX_Grequest_class_allocate", unsupported(-1), 0, blocking, false},
	{"MPIX_Grequest_class_create", unsupported(-1), 0, blocking, false},
	{"MPIX_Grequest_start", unsupported(-1), 0, blocking, false},
	{"MPIX_Info_set_hex", unsupported(-1), 0, blocking, false},
	{"MPIX_Irecv_enqueue", unsupported(-1), 0, blocking, false},
	{"MPIX_Irecv_enqueue_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Isend_enqueue", unsupported(-1), 0, blocking, false},
	{"MPIX_Isend_enqueue_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Recv_enqueue", unsupported(-1), 0, blocking, false},
	{"MPIX_Recv_enqueue_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Request_is_complete", unsupported(-1), 0, blocking, false},
	{"MPIX_Send_enqueue", unsupported(-1), 0, blocking, false},
	{"MPIX_Send_enqueue_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Start_progress_thread", unsupported(-1), 0, blocking, false},
	{"MPIX_Stop_progress_thread", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_comm_create", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_comm_create_multiplex", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_create", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_free", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_irecv", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_irecv_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Stream_isend", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_isend_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Stream_progress", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_recv", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_recv_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Stream_send", unsupported(-1), 0, blocking, false},
	{"MPIX_Stream_send_c", unsupported(-1), 0, blocking, true},
	{"MPIX_Threadcomm_finish", unsupported(-1), 0, blocking, false},
	{"MPIX_Threadcomm_free", unsupported(-1), 0, blocking, false},
	{"MPIX_Threadcomm_init", unsupported(-1), 0, blocking, false},
	{"MPIX_Threadcomm_start", unsupported(-1), 0, blocking, false},
	{"MPIX_Type_iov", unsupported(-1), 0, blocking, false},
	{"MPIX_Type_iov_len", unsupported(-1), 0, blocking, false},
	{"MPIX_Wait_enqueue", unsupported(-1), 0, blocking, false},
	{"MPIX_Waitall_enqueue", unsupported(-1), 0, blocking, false},
	{"MPI_T_init_thread", tool(serveTinitthread), 2, blocking, false},
	{"MPI_T_finalize", tool(serveTfinalize), 0, blocking, false},
	{"MPI_T_category_changed", tool(serveTcategorychanged), 1, blocking, false},
	{"MPI_T_category_get_num", tool(serveTcategorygetnum), 1, blocking, false},
	{"MPI_T_category_get_index", tool(serveTcategorygetindex), 2, blocking, false},
	{"MPI_T_category_get_info", tool(serveTcategorygetinfo), 8, blocking, false},
	{"MPI_T_category_get_num_events", tool(serveTcategorygetnumevents), 2, blocking, false},
	{"MPI_T_category_get_categories", tool(serveTcategorygetcategories), 3, blocking, false},
	{"MPI_T_category_get_cvars", tool(serveTcategorygetcvars), 3, blocking, false},
	{"MPI_T_category_get_events", tool(serveTcategorygetevents), 3, blocking, false},
	{"MPI_T_category_get_pvars", tool(serveTcategorygetpvars), 3, blocking, false},
	{"MPI_T_enum_get_info", tool(serveTenumgetinfo), 4, blocking, false},
	{"MPI_T_enum_get_item", tool(serveTenumgetitem), 5, blocking, false},
	{"MPI_T_cvar_get_num", tool(serveTcvargetnum), 1, blocking, false},
	{"MPI_T_cvar_get_index", tool(serveTcvargetindex), 2, blocking, false},
	{"MPI_T_cvar_get_info", tool(serveTcvargetinfo), 10, blocking, false},
	{"MPI_T_cvar_handle_alloc", tool(serveTcvarhandlealloc), 4, blocking, false},
	{"MPI_T_cvar_handle_free", tool(serveTcvarhandlefree), 1, blocking, false},
	{"MPI_T_cvar_read", tool(serveTcvarread), 2, blocking, false},
	{"MPI_T_cvar_write", tool(serveTcvarwrite), 2, blocking, false},
	{"MPI_T_pvar_get_num", tool(serveTpvargetnum), 1, blocking, false},
	{"MPI_T_pvar_get_index", tool(serveTpvargetindex), 3, blocking, false},
	{"MPI_T_pvar_get_info", tool(serveTpvargetinfo), 13, blocking, false},
	{"MPI_T_pvar_session_create", tool(serveTpvarsessioncreate), 1, blocking, false},
	{"MPI_T_pvar_session_free", tool(serveTpvarsessionfree), 1, blocking, false},
	{"MPI_T_pvar_handle_alloc", tool(serveTpvarhandlealloc), 5, blocking, false},
	{"MPI_T_pvar_handle_free", tool(serveTpvarhandlefree), 2, blocking, false},
	{"MPI_T_pvar_start", tool(serveTpvarstart), 2, blocking, false},
	{"MPI_T_pvar_stop", tool(serveTpvarstop), 2, blocking, false},
	{"MPI_T_pvar_read", tool(serveTpvarread), 3, blocking, false},
	{"MPI_T_pvar_write", tool(serveTpvarwrite), 3, blocking, false},
	{"MPI_T_pvar_reset", tool(serveTpvarreset), 2, blocking, false},
	{"MPI_T_pvar_readreset", tool(serveTpvarreadreset), 3, blocking, false},
	{"MPI_T_source_get_num", tool(serveTsourcegetnum), 1, blocking, false},
	{"MPI_T_source_get_info", tool(serveTsourcegetinfo), 9, blocking, false},
	{"MPI_T_source_get_timestamp", tool(serveTsourcegettimestamp), 2, blocking, false},
	{"MPI_T_event_get_num", tool(serveTeventgetnum), 1, blocking, false},
	{"MPI_T_event_get_index", tool(serveTeventgetindex), 2, blocking, false},
	{"MPI_T_event_get_info", tool(serveTeventgetinfo), 12, blocking, false},
	{"MPI_T_event_handle_alloc", tool(serveTeventhandlealloc), 4, blocking, false},
	{"MPI_T_event_handle_free", tool(serveTeventhandlefree), 3, blocking, false},
	{"MPI_T_event_handle_get_info", tool(serveTeventhandlegetinfo), 2, blocking, false},
	{"MPI_T_event_handle_set_info", tool(serveTeventhandlesetinfo), 2, blocking, false},
	{"MPI_T_event_register_callback", tool(serveTeventregistercallback), 5, blocking, false},
	{"MPI_T_event_callback_get_info", tool(serveTeventcallbackgetinfo), 3, blocking, false},
	{"MPI_T_event_callback_set_info", tool(serveTeventcallbacksetinfo), 3, blocking, false},
	{"MPI_T_event_set_dropped_handler", tool(serveTeventsetdroppedhandler), 2, blocking, false},
	{"MPI_T_event_read", tool(serveTeventread), 3, blocking, false},
	{"MPI_T_event_copy", tool(serveTeventcopy), 2, blocking, false},
	{"MPI_T_event_get_source", tool(serveTeventgetsource), 2, blocking, false},
	{"MPI_T_event_get_timestamp", tool(serveTeventgettimestamp), 2, blocking, false},
	{"MPI_Win_create", serveWincreate, 6, blocking, false},
	{"MPI_Win_create_c", serveWincreate, 6, blocking, true},
	{"MPI_Win_allocate", serveWinallocate, 6, blocking, false},
	{"MPI_Win_allocate_c", serveWinallocate, 6, blocking, true},
	{"MPI_Win_allocate_shared", serveWinallocateshared, 6, blocking, false},
	{"MPI_Win_allocate_shared_c", serveWinallocateshared, 6, blocking, true},
	{"MPI_Win_create_dynamic", serveWincreatedynamic, 3, blocking, false},
	{"MPI_Win_shared_query", serveWinsharedquery, 5, blocking, false},
	{"MPI_Win_shared_query_c", serveWinsharedquery, 5, blocking, true},
	{"MPI_Win_attach", serveWinattach, 3, blocking, false},
	{"MPI_Win_detach", serveWindetach, 2, blocking, false},
	{"MPI_Win_free", serveWinfree, 1, blocking, false},
	{"MPI_Win_get_group", serveWingetgroup, 2, blocking, false},
	{"MPI_Win_set_info", serveWinsetinfo, 2, blocking, false},
	{"MPI_Win_get_info", serveWingetinfo, 2, blocking, false},
	{"MPI_Put", servePut, 8, blocking, false},
	{"MPI_Put_c", servePut, 8, blocking, true},
	{"MPI_Get", serveGet, 8, blocking, false},
	{"MPI_Get_c", serveGet, 8, blocking, true},
	{"MPI_Accumulate", serveAccumulate, 9, blocking, false},
	{"MPI_Accumulate_c", serveAccumulate, 9, blocking, true},
	{"MPI_Get_accumulate", serveGetaccumulate, 12, blocking, false},
	{"MPI_Get_accumulate_c", serveGetaccumulate, 12, blocking, true},
	{"MPI_Rput", serveRput, 9, blocking, false},
	{"MPI_Rput_c", serveRput, 9, blocking, true},
	{"MPI_Rget", serveRget, 9, blocking, false},
	{"MPI_Rget_c", serveRget, 9, blocking, true},
	{"MPI_Raccumulate", serveRaccumulate, 10, blocking, false},
	{"MPI_Raccumulate_c", serveRaccumulate, 10, blocking, true},
	{"MPI_Rget_accumulate", serveRgetaccumulate, 13, blocking, false},
	{"MPI_Rget_accumulate_c", serveRgetaccumulate, 13, blocking, true},
	{"MPI_Fetch_and_op", serveFetchandop, 7, blocking, false},
	{"MPI_Compare_and_swap", serveCompareandswap, 7, blocking, false},
	{"MPI_Win_fence", serveWinfence, 2, blocking, false},
	{"MPI_Win_post", serveWinpost, 3, blocking, false},
	{"MPI_Win_start", serveWinstart, 3, blocking, false},
	{"MPI_Win_complete", serveWincomplete, 1, blocking, false},
	{"MPI_Win_wait", serveWinwait, 1, blocking, false},
	{"MPI_Win_test", serveWintest, 2, blocking, false},
	{"MPI_Win_lock", serveWinlock, 4, blocking, false},
	{"MPI_Win_unlock", serveWinunlock, 2, blocking, false},
	{"MPI_Win_lock_all", serveWinlockall, 2, blocking, false},
	{"MPI_Win_unlock_all", serveWinunlockall, 1, blocking, false},
	{"MPI_Win_flush", serveWinflush, 2, blocking, false},
	{"MPI_Win_flush_all", serveWinflushall, 1, blocking, false},
	{"MPI_Win_flush_local", serveWinflushlocal, 2, blocking, false},
	{"MPI_Win_flush_local_all", serveWinflushlocalall, 1, blocking, false},
	{"MPI_Win_sync", serveWinsync, 1, blocking, false},
}

func serveCommcreatekeyval(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.address(0), c.address(1), c.pointer(2, false, "keyval"), c.address(3)
	if c.err == nil {
		if r2, err := c.CommCreateKeyval(a0, a1, a3); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveCommfreekeyval(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "keyval")
	if c.err == nil {
		c.ok(c.FreeKeyval(a0))
	}
	return c.owner, c.err
}

func serveCommsetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.int(1), c.address(2)
	if c.err == nil {
		c.ok(c.SetAttr(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveCommgetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.int(1), c.address(2), c.pointer(3, false, "flag")
	if c.err == nil {
		if r3, err := c.GetAttr(a0, a1, a2); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveCommdeleteattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.int(1)
	if c.err == nil {
		c.ok(c.DeleteAttr(a0, a1))
	}
	return c.owner, c.err
}

func serveCommsetname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.string(1)
	if c.err == nil {
		c.ok(c.SetName(a0, a1))
	}
	return c.owner, c.err
}

func serveCommgetname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.address(1), c.pointer(2, false, "length")
	if c.err == nil {
		if r2, err := c.CommGetName(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTypecreatekeyval(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.address(0), c.address(1), c.pointer(2, false, "keyval"), c.address(3)
	if c.err == nil {
		if r2, err := c.TypeCreateKeyval(a0, a1, a3); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTypefreekeyval(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "keyval")
	if c.err == nil {
		c.ok(c.FreeKeyval(a0))
	}
	return c.owner, c.err
}

func serveTypesetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.datatype(0), c.int(1), c.address(2)
	if c.err == nil {
		c.ok(c.SetAttr(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTypegetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.datatype(0), c.int(1), c.address(2), c.pointer(3, false, "flag")
	if c.err == nil {
		if r3, err := c.GetAttr(a0, a1, a2); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveTypedeleteattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.int(1)
	if c.err == nil {
		c.ok(c.DeleteAttr(a0, a1))
	}
	return c.owner, c.err
}

func serveTypesetname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.string(1)
	if c.err == nil {
		c.ok(c.SetName(a0, a1))
	}
	return c.owner, c.err
}

func serveTypegetname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.address(1), c.pointer(2, false, "length")
	if c.err == nil {
		if r2, err := c.TypeGetName(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveWincreatekeyval(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.address(0), c.address(1), c.pointer(2, false, "keyval"), c.address(3)
	if c.err == nil {
		if r2, err := c.WinCreateKeyval(a0, a1, a3); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveWinfreekeyval(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "keyval")
	if c.err == nil {
		c.ok(c.FreeKeyval(a0))
	}
	return c.owner, c.err
}

func serveWinsetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.win(0), c.int(1), c.address(2)
	if c.err == nil {
		c.ok(c.SetAttr(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveWingetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.win(0), c.int(1), c.address(2), c.pointer(3, false, "flag")
	if c.err == nil {
		if r3, err := c.GetAttr(a0, a1, a2); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveWindeleteattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.int(1)
	if c.err == nil {
		c.ok(c.DeleteAttr(a0, a1))
	}
	return c.owner, c.err
}

func serveWinsetname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.string(1)
	if c.err == nil {
		c.ok(c.SetName(a0, a1))
	}
	return c.owner, c.err
}

func serveWingetname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.address(1), c.pointer(2, false, "length")
	if c.err == nil {
		if r2, err := c.WinGetName(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveKeyvalcreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.address(0), c.address(1), c.pointer(2, false, "keyval"), c.address(3)
	if c.err == nil {
		if r2, err := c.CommCreateKeyval(a0, a1, a3); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveKeyvalfree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "keyval")
	if c.err == nil {
		c.ok(c.FreeKeyval(a0))
	}
	return c.owner, c.err
}

func serveAttrput(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.int(1), c.address(2)
	if c.err == nil {
		c.ok(c.SetAttr(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveAttrget(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.int(1), c.address(2), c.pointer(3, false, "flag")
	if c.err == nil {
		if r3, err := c.GetAttr(a0, a1, a2); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveAttrdelete(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.int(1)
	if c.err == nil {
		c.ok(c.DeleteAttr(a0, a1))
	}
	return c.owner, c.err
}

func serveBarrier(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.comm(0)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Barrier(a0))
	}
	return c.owner, c.err
}

func serveBcast(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4 := c.data(0), c.rank(3), c.comm(4)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Bcast(a0, a3, a4))
	}
	return c.owner, c.err
}

func serveGather(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6, a7 := c.data(0), c.data(3), c.rank(6), c.comm(7)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Gather(a0, a3, a6, a7))
	}
	return c.owner, c.err
}

func serveGatherv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7, a8 := c.data(0), c.blocks(3, f.large, false), c.rank(7), c.comm(8)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Gatherv(a0, a3, a7, a8))
	}
	return c.owner, c.err
}

func serveScatter(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6, a7 := c.data(0), c.data(3), c.rank(6), c.comm(7)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Scatter(a0, a3, a6, a7))
	}
	return c.owner, c.err
}

func serveScatterv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a4, a7, a8 := c.blocks(0, f.large, false), c.data(4), c.rank(7), c.comm(8)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Scatterv(a0, a4, a7, a8))
	}
	return c.owner, c.err
}

func serveAllgather(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6 := c.data(0), c.data(3), c.comm(6)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Allgather(a0, a3, a6))
	}
	return c.owner, c.err
}

func serveAllgatherv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7 := c.data(0), c.blocks(3, f.large, false), c.comm(7)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Allgatherv(a0, a3, a7))
	}
	return c.owner, c.err
}

func serveAlltoall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6 := c.data(0), c.data(3), c.comm(6)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Alltoall(a0, a3, a6))
	}
	return c.owner, c.err
}

func serveAlltoallv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a4, a8 := c.blocks(0, f.large, false), c.blocks(4, f.large, false), c.comm(8)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Alltoallv(a0, a4, a8))
	}
	return c.owner, c.err
}

func serveAlltoallw(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a4, a8 := c.blocks(0, f.large, true), c.blocks(4, f.large, true), c.comm(8)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Alltoallv(a0, a4, a8))
	}
	return c.owner, c.err
}

func serveReduce(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.address(0), c.address(1), c.int(2), c.datatype(3), c.op(4), c.rank(5), c.comm(6)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Reduce(a0, a1, a2, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveAllreduce(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.address(0), c.address(1), c.int(2), c.datatype(3), c.op(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Allreduce(a0, a1, a2, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveReducescatterblock(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.address(0), c.address(1), c.int(2), c.datatype(3), c.op(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.ReduceScatterBlock(a0, a1, a2, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveReducescatter(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.address(0), c.address(1), c.array(2, f.large), c.datatype(3), c.op(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.ReduceScatter(a0, a1, a2, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveScan(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.address(0), c.address(1), c.int(2), c.datatype(3), c.op(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Scan(a0, a1, a2, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveExscan(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.address(0), c.address(1), c.int(2), c.datatype(3), c.op(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Exscan(a0, a1, a2, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveNeighborallgather(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6 := c.data(0), c.data(3), c.comm(6)
	c.checkForm()
	if c.err == nil {
		c.ok(c.NeighborAllgather(a0, a3, a6))
	}
	return c.owner, c.err
}

func serveNeighborallgatherv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7 := c.data(0), c.blocks(3, f.large, false), c.comm(7)
	c.checkForm()
	if c.err == nil {
		c.ok(c.NeighborAllgatherv(a0, a3, a7))
	}
	return c.owner, c.err
}

func serveNeighboralltoall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6 := c.data(0), c.data(3), c.comm(6)
	c.checkForm()
	if c.err == nil {
		c.ok(c.NeighborAlltoall(a0, a3, a6))
	}
	return c.owner, c.err
}

func serveNeighboralltoallv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a4, a8 := c.blocks(0, f.large, false), c.blocks(4, f.large, false), c.comm(8)
	c.checkForm()
	if c.err == nil {
		c.ok(c.NeighborAlltoallv(a0, a4, a8))
	}
	return c.owner, c.err
}

func serveNeighboralltoallw(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a4, a8 := c.blocks(0, true, true), c.blocks(4, true, true), c.comm(8)
	c.checkForm()
	if c.err == nil {
		c.ok(c.NeighborAlltoallv(a0, a4, a8))
	}
	return c.owner, c.err
}

func serveReducelocal(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.address(1), c.int(2), c.datatype(3), c.op(4)
	if c.err == nil {
		c.ok(c.ReduceLocal(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveOpcreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.bool(1), c.pointer(2, standard, "op")
	if c.err == nil {
		if r2, err := c.OpCreate(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.OP_NULL)
		}
	}
	return c.owner, c.err
}

func serveOpcommutative(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.op(0), c.pointer(1, false, "commute")
	if c.err == nil {
		if r1, err := c.OpCommutative(a0); c.ok(err) {
			a1.set(0, fromBool(r1))
		}
	}
	return c.owner, c.err
}

func serveOpfree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "op")
	if c.err == nil {
		c.ok(c.OpFree(a0))
	}
	return c.owner, c.err
}

func serveGroupsize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.group(0), c.pointer(1, false, "size")
	if c.err == nil {
		if r1, err := c.GroupSize(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveGrouprank(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.group(0), c.pointer(1, false, "rank")
	if c.err == nil {
		if r1, err := c.GroupRank(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveGrouptranslateranks(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.group(0), c.int(1), c.array(2, false), c.group(3), c.array(4, false)
	if c.err == nil {
		c.ok(c.GroupTranslateRanks(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveGroupcompare(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.group(0), c.group(1), c.pointer(2, false, "result")
	if c.err == nil {
		if r2, err := c.GroupCompare(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveGroupunion(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.group(0), c.group(1), c.pointer(2, standard, "newgroup")
	if c.err == nil {
		if r2, err := c.GroupUnion(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveGroupintersection(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.group(0), c.group(1), c.pointer(2, standard, "newgroup")
	if c.err == nil {
		if r2, err := c.GroupIntersection(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveGroupdifference(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.group(0), c.group(1), c.pointer(2, standard, "newgroup")
	if c.err == nil {
		if r2, err := c.GroupDifference(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveGroupincl(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.group(0), c.int(1), c.array(2, false), c.pointer(3, standard, "newgroup")
	if c.err == nil {
		if r3, err := c.GroupIncl(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		} else {
			a3.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveGroupexcl(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.group(0), c.int(1), c.array(2, false), c.pointer(3, standard, "newgroup")
	if c.err == nil {
		if r3, err := c.GroupExcl(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		} else {
			a3.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveGrouprangeincl(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.group(0), c.int(1), c.address(2), c.pointer(3, standard, "newgroup")
	if c.err == nil {
		if r3, err := c.GroupRangeIncl(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		} else {
			a3.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveGrouprangeexcl(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.group(0), c.int(1), c.address(2), c.pointer(3, standard, "newgroup")
	if c.err == nil {
		if r3, err := c.GroupRangeExcl(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		} else {
			a3.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveGroupfree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "group")
	if c.err == nil {
		c.ok(c.GroupFree(a0))
	}
	return c.owner, c.err
}

func serveCommrank(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "rank")
	if c.err == nil {
		if r1, err := c.CommRank(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveCommsize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "size")
	if c.err == nil {
		if r1, err := c.CommSize(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveCommgroup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "group")
	if c.err == nil {
		if r1, err := c.CommGroup(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommcompare(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.comm(1), c.pointer(2, false, "result")
	if c.err == nil {
		if r2, err := c.CommCompare(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveCommdup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "newcomm")
	if c.err == nil {
		if r1, err := c.CommDup(a0); c.ok(err) {
			a1.set(0, r1)
			rememberComm(r1)
		} else {
			a1.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommdupwithinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.info(1), c.pointer(2, standard, "newcomm")
	if c.err == nil {
		if r2, err := c.CommDupWithInfo(a0, a1); c.ok(err) {
			a2.set(0, r2)
			rememberComm(r2)
		} else {
			a2.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommidup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.pointer(1, standard, "newcomm"), c.pointer(2, standard, "request")
	if c.err == nil {
		if r1, r2, err := c.CommIdup(a0); c.ok(err) {
			a1.set(0, r1)
			rememberComm(r1)
			a2.set(0, r2)
		} else {
			a1.set(0, mpi.COMM_NULL)
			a2.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommidupwithinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.info(1), c.pointer(2, standard, "newcomm"), c.pointer(3, standard, "request")
	if c.err == nil {
		if r2, r3, err := c.CommIdupWithInfo(a0, a1); c.ok(err) {
			a2.set(0, r2)
			rememberComm(r2)
			a3.set(0, r3)
		} else {
			a2.set(0, mpi.COMM_NULL)
			a3.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommcreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.group(1), c.pointer(2, standard, "newcomm")
	if c.err == nil {
		if r2, err := c.CommCreate(a0, a1); c.ok(err) {
			a2.set(0, r2)
			rememberComm(r2)
		} else {
			a2.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommcreategroup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.group(1), c.tag(2), c.pointer(3, standard, "newcomm")
	if c.err == nil {
		if r3, err := c.CommCreateGroup(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
			rememberComm(r3)
		} else {
			a3.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommcreatefromgroup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.group(0), c.string(1), c.info(2), c.commErrhandler(3), c.pointer(4, standard, "newcomm")
	if c.err == nil {
		if r4, err := c.CommCreateFromGroup(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
			rememberComm(r4)
		} else {
			a4.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommsplit(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.int(1), c.int(2), c.pointer(3, standard, "newcomm")
	if c.err == nil {
		if r3, err := c.CommSplit(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
			rememberComm(r3)
		} else {
			a3.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommsplittype(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.int(2), c.info(3), c.pointer(4, standard, "newcomm")
	if c.err == nil {
		if r4, err := c.CommSplitType(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
			rememberComm(r4)
		} else {
			a4.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommfree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "comm")
	if c.err == nil {
		c.ok(c.CommFree(a0))
	}
	return c.owner, c.err
}

func serveCommdisconnect(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "comm")
	if c.err == nil {
		c.ok(c.CommDisconnect(a0))
	}
	return c.owner, c.err
}

func serveCommgetparent(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "parent")
	if c.err == nil {
		if r0, err := c.CommGetParent(); c.ok(err) {
			a0.set(0, r0)
			rememberComm(r0)
		} else {
			a0.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommsetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.info(1)
	if c.err == nil {
		c.ok(c.CommSetInfo(a0, a1))
	}
	return c.owner, c.err
}

func serveCommgetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "info")
	if c.err == nil {
		if r1, err := c.CommGetInfo(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommtestinter(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "flag")
	if c.err == nil {
		if r1, err := c.CommTestInter(a0); c.ok(err) {
			a1.set(0, fromBool(r1))
		}
	}
	return c.owner, c.err
}

func serveCommremotesize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "size")
	if c.err == nil {
		if r1, err := c.CommRemoteSize(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveCommremotegroup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "group")
	if c.err == nil {
		if r1, err := c.CommRemoteGroup(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveIntercommcreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.comm(0), c.int(1), c.int(2), c.int(3), c.tag(4), c.pointer(5, standard, "newcomm")
	if c.err == nil {
		if r5, err := c.IntercommCreate(a0, a1, a2, a3, a4); c.ok(err) {
			a5.set(0, r5)
			rememberComm(r5)
		} else {
			a5.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveIntercommcreatefromgroups(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7 := c.group(0), c.int(1), c.group(2), c.int(3), c.string(4), c.info(5), c.commErrhandler(6), c.pointer(7, standard, "newcomm")
	if c.err == nil {
		if r7, err := c.IntercommCreateFromGroups(a0, a1, a2, a3, a4, a5, a6); c.ok(err) {
			a7.set(0, r7)
			rememberComm(r7)
		} else {
			a7.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveIntercommmerge(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.bool(1), c.pointer(2, standard, "newcomm")
	if c.err == nil {
		if r2, err := c.IntercommMerge(a0, a1); c.ok(err) {
			a2.set(0, r2)
			rememberComm(r2)
		} else {
			a2.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveTopotest(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "topology")
	if c.err == nil {
		if r1, err := c.TopoTest(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveDimscreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.array(2, false)
	if c.err == nil {
		c.ok(c.DimsCreate(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveCartcreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.bool(4), c.pointer(5, standard, "newcomm")
	if c.err == nil {
		if r5, err := c.CartCreate(a0, a1, a2, a3, a4); c.ok(err) {
			a5.set(0, r5)
			rememberComm(r5)
		} else {
			a5.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCartsub(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.array(1, false), c.pointer(2, standard, "newcomm")
	if c.err == nil {
		if r2, err := c.CartSub(a0, a1); c.ok(err) {
			a2.set(0, r2)
			rememberComm(r2)
		} else {
			a2.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCartmap(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.pointer(4, false, "newrank")
	if c.err == nil {
		if r4, err := c.CartMap(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		}
	}
	return c.owner, c.err
}

func serveCartdimget(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "ndims")
	if c.err == nil {
		if r1, err := c.CartdimGet(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveCartget(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.array(4, false)
	if c.err == nil {
		c.ok(c.CartGet(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveCartrank(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.array(1, false), c.pointer(2, false, "rank")
	if c.err == nil {
		if r2, err := c.CartRank(a0, a1); c.ok(err) {
			a2.set(0, fromRank(r2))
		}
	}
	return c.owner, c.err
}

func serveCartcoords(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.int(1), c.int(2), c.array(3, false)
	if c.err == nil {
		c.ok(c.CartCoords(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveCartshift(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.int(2), c.pointer(3, false, "source"), c.pointer(4, false, "dest")
	if c.err == nil {
		if r3, r4, err := c.CartShift(a0, a1, a2); c.ok(err) {
			a3.set(0, fromRank(r3))
			a4.set(0, fromRank(r4))
		}
	}
	return c.owner, c.err
}

func serveGraphcreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.bool(4), c.pointer(5, standard, "newcomm")
	if c.err == nil {
		if r5, err := c.GraphCreate(a0, a1, a2, a3, a4); c.ok(err) {
			a5.set(0, r5)
			rememberComm(r5)
		} else {
			a5.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveGraphmap(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.pointer(4, false, "newrank")
	if c.err == nil {
		if r4, err := c.GraphMap(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		}
	}
	return c.owner, c.err
}

func serveGraphdimsget(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.pointer(1, false, "nnodes"), c.pointer(2, false, "nedges")
	if c.err == nil {
		if r1, r2, err := c.GraphdimsGet(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveGraphget(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.int(2), c.array(3, false), c.array(4, false)
	if c.err == nil {
		c.ok(c.GraphGet(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveGraphneighborscount(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.int(1), c.pointer(2, false, "nneighbors")
	if c.err == nil {
		if r2, err := c.GraphNeighborsCount(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveGraphneighbors(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.int(1), c.int(2), c.array(3, false)
	if c.err == nil {
		c.ok(c.GraphNeighbors(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveDistgraphcreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.array(4, false), c.array(5, false), c.info(6), c.bool(7), c.pointer(8, standard, "newcomm")
	if c.err == nil {
		if r8, err := c.DistGraphCreate(a0, a1, a2, a3, a4, a5, a6, a7); c.ok(err) {
			a8.set(0, r8)
			rememberComm(r8)
		} else {
			a8.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveDistgraphcreateadjacent(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8, a9 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.int(4), c.array(5, false), c.array(6, false), c.info(7), c.bool(8), c.pointer(9, standard, "newcomm")
	if c.err == nil {
		if r9, err := c.DistGraphCreateAdjacent(a0, a1, a2, a3, a4, a5, a6, a7, a8); c.ok(err) {
			a9.set(0, r9)
			rememberComm(r9)
		} else {
			a9.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveDistgraphneighborscount(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.pointer(1, false, "indegree"), c.pointer(2, false, "outdegree"), c.pointer(3, false, "weighted")
	if c.err == nil {
		if r1, r2, r3, err := c.DistGraphNeighborsCount(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveDistgraphneighbors(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.comm(0), c.int(1), c.array(2, false), c.array(3, false), c.int(4), c.array(5, false), c.array(6, false)
	if c.err == nil {
		c.ok(c.DistGraphNeighbors(a0, a1, a2, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveCommspawn(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7 := c.address(0), c.address(1), c.int(2), c.int(3), c.rank(4), c.comm(5), c.pointer(6, standard, "newcomm"), c.array(7, false)
	if c.err == nil {
		if r6, err := c.CommSpawn(a0, a1, a2, a3, a4, a5, a7); c.ok(err) {
			a6.set(0, r6)
			rememberComm(r6)
		} else {
			a6.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommspawnmultiple(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8 := c.int(0), c.address(1), c.address(2), c.array(3, false), c.array(4, standard), c.rank(5), c.comm(6), c.pointer(7, standard, "newcomm"), c.array(8, false)
	if c.err == nil {
		if r7, err := c.CommSpawnMultiple(a0, a1, a2, a3, a4, a5, a6, a8); c.ok(err) {
			a7.set(0, r7)
			rememberComm(r7)
		} else {
			a7.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommaccept(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.int(1), c.rank(2), c.comm(3), c.pointer(4, standard, "newcomm")
	if c.err == nil {
		if r4, err := c.CommAccept(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
			rememberComm(r4)
		} else {
			a4.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommconnect(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.int(1), c.rank(2), c.comm(3), c.pointer(4, standard, "newcomm")
	if c.err == nil {
		if r4, err := c.CommConnect(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
			rememberComm(r4)
		} else {
			a4.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommjoin(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.pointer(1, standard, "newcomm")
	if c.err == nil {
		if r1, err := c.CommJoin(a0); c.ok(err) {
			a1.set(0, r1)
			rememberComm(r1)
		} else {
			a1.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveOpenport(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.info(0), c.address(1)
	if c.err == nil {
		c.ok(c.OpenPort(a0, a1))
	}
	return c.owner, c.err
}

func serveCloseport(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.string(0)
	if c.err == nil {
		c.ok(c.ClosePort(a0))
	}
	return c.owner, c.err
}

func servePublishname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.string(0), c.info(1), c.string(2)
	if c.err == nil {
		c.ok(c.PublishName(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveUnpublishname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.string(0), c.info(1), c.string(2)
	if c.err == nil {
		c.ok(c.UnpublishName(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveLookupname(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.string(0), c.info(1), c.address(2)
	if c.err == nil {
		c.ok(c.LookupName(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTypecontiguous(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.datatype(1), c.pointer(2, standard, "newtype")
	if c.err == nil {
		if r2, err := c.TypeContiguous(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypevector(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.int(1), c.int(2), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeVector(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatehvector(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.int(1), c.int(2), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateHvector(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypeindexed(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, f.large), c.array(2, f.large), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeIndexed(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatehindexed(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, f.large), c.array(2, true), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateHindexed(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreateindexedblock(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.int(1), c.array(2, f.large), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateIndexedBlock(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatehindexedblock(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.int(1), c.array(2, true), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateHindexedBlock(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatestruct(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, f.large), c.array(2, true), c.array(3, standard), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateStruct(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatesubarray(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.int(0), c.array(1, f.large), c.array(2, f.large), c.array(3, f.large), c.int(4), c.datatype(5), c.pointer(6, standard, "newtype")
	if c.err == nil {
		if r6, err := c.TypeCreateSubarray(a0, a1, a2, a3, a4, a5); c.ok(err) {
			a6.set(0, r6)
		} else {
			a6.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatedarray(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8, a9 := c.int(0), c.int(1), c.int(2), c.array(3, f.large), c.array(4, false), c.array(5, false), c.array(6, false), c.int(7), c.datatype(8), c.pointer(9, standard, "newtype")
	if c.err == nil {
		if r9, err := c.TypeCreateDarray(a0, a1, a2, a3, a4, a5, a6, a7, a8); c.ok(err) {
			a9.set(0, r9)
		} else {
			a9.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreateresized(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.datatype(0), c.int(1), c.int(2), c.pointer(3, standard, "newtype")
	if c.err == nil {
		if r3, err := c.TypeCreateResized(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		} else {
			a3.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypedup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.pointer(1, standard, "newtype")
	if c.err == nil {
		if r1, err := c.TypeDup(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatef90integer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.pointer(1, standard, "newtype")
	if c.err == nil {
		if r1, err := c.TypeCreateF90Integer(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatef90real(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.pointer(2, standard, "newtype")
	if c.err == nil {
		if r2, err := c.TypeCreateF90Real(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecreatef90complex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.pointer(2, standard, "newtype")
	if c.err == nil {
		if r2, err := c.TypeCreateF90Complex(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypematchsize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.pointer(2, standard, "datatype")
	if c.err == nil {
		if r2, err := c.TypeMatchSize(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypegetvalueindex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.datatype(0), c.datatype(1), c.pointer(2, standard, "pair_type")
	if c.err == nil {
		if r2, err := c.TypeGetValueIndex(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypecommit(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "datatype")
	if c.err == nil {
		c.ok(c.TypeCommit(a0))
	}
	return c.owner, c.err
}

func serveTypefree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "datatype")
	if c.err == nil {
		c.ok(c.TypeFree(a0))
	}
	return c.owner, c.err
}

func serveTypesize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.pointer(1, f.large, "size")
	if c.err == nil {
		if r1, err := c.TypeSize(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTypesizex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.pointer(1, true, "size")
	if c.err == nil {
		if r1, err := c.TypeSize(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTypegetextent(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.datatype(0), c.pointer(1, true, "lb"), c.pointer(2, true, "extent")
	if c.err == nil {
		if r1, r2, err := c.TypeGetExtent(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTypegetextentx(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.datatype(0), c.pointer(1, true, "lb"), c.pointer(2, true, "extent")
	if c.err == nil {
		if r1, r2, err := c.TypeGetExtent(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTypegettrueextent(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.datatype(0), c.pointer(1, true, "lb"), c.pointer(2, true, "extent")
	if c.err == nil {
		if r1, r2, err := c.TypeGetTrueExtent(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTypegettrueextentx(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.datatype(0), c.pointer(1, true, "lb"), c.pointer(2, true, "extent")
	if c.err == nil {
		if r1, r2, err := c.TypeGetTrueExtent(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTypegetenvelope(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.datatype(0), c.pointer(1, false, "integers"), c.pointer(2, false, "addresses"), c.pointer(3, false, "datatypes"), c.pointer(4, false, "combiner")
	if c.err == nil {
		if r1, r2, r3, r4, err := c.TypeGetEnvelope(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
			a3.set(0, r3)
			a4.set(0, r4)
		}
	}
	return c.owner, c.err
}

func serveTypegetenvelopec(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.datatype(0), c.pointer(1, true, "integers"), c.pointer(2, true, "addresses"), c.pointer(3, true, "counts"), c.pointer(4, true, "datatypes"), c.pointer(5, false, "combiner")
	if c.err == nil {
		if r1, r2, r3, r4, r5, err := c.TypeGetEnvelopeC(a0); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
			a3.set(0, r3)
			a4.set(0, r4)
			a5.set(0, r5)
		}
	}
	return c.owner, c.err
}

func serveTypegetcontents(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.datatype(0), c.int(1), c.int(2), c.int(3), c.array(4, false), c.array(5, true), c.array(6, standard)
	if c.err == nil {
		c.ok(c.TypeGetContents(a0, a1, a2, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveTypegetcontentsc(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8 := c.datatype(0), c.int(1), c.int(2), c.int(3), c.int(4), c.array(5, false), c.array(6, true), c.array(7, true), c.array(8, standard)
	if c.err == nil {
		c.ok(c.TypeGetContentsC(a0, a1, a2, a3, a4, a5, a6, a7, a8))
	}
	return c.owner, c.err
}

func servePack(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5, a6 := c.buffer(0, new(xmpi.Buffer)), c.address(3), c.int(4), c.pointer(5, f.large, "position"), c.comm(6)
	if c.err == nil {
		c.ok(c.Pack(a0, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveUnpack(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a6 := c.address(0), c.int(1), c.pointer(2, f.large, "position"), c.buffer(3, new(xmpi.Buffer)), c.comm(6)
	if c.err == nil {
		c.ok(c.Unpack(a0, a1, a2, a3, a6))
	}
	return c.owner, c.err
}

func servePacksize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.datatype(1), c.comm(2), c.pointer(3, f.large, "size")
	if c.err == nil {
		if r3, err := c.PackSize(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		}
	}
	return c.owner, c.err
}

func servePackexternal(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.string(0), c.address(1), c.int(2), c.datatype(3), c.address(4), c.int(5), c.pointer(6, true, "position")
	if c.err == nil {
		c.ok(c.PackExternal(a0, a1, a2, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveUnpackexternal(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.string(0), c.address(1), c.int(2), c.pointer(3, true, "position"), c.address(4), c.int(5), c.datatype(6)
	if c.err == nil {
		c.ok(c.UnpackExternal(a0, a1, a2, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func servePackexternalsize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.string(0), c.int(1), c.datatype(2), c.pointer(3, true, "size")
	if c.err == nil {
		if r3, err := c.PackExternalSize(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		}
	}
	return c.owner, c.err
}

func serveTypehvector(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.int(1), c.int(2), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateHvector(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypehindexed(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, f.large), c.array(2, true), c.datatype(3), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateHindexed(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypestruct(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, f.large), c.array(2, true), c.array(3, standard), c.pointer(4, standard, "newtype")
	if c.err == nil {
		if r4, err := c.TypeCreateStruct(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveTypeextent(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.pointer(1, true, "extent")
	if c.err == nil {
		if r1, err := c.TypeExtent(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTypelb(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.pointer(1, true, "lb")
	if c.err == nil {
		if r1, err := c.TypeLb(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTypeub(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.datatype(0), c.pointer(1, true, "ub")
	if c.err == nil {
		if r1, err := c.TypeUb(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveInit(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.Init(a0, a1))
	}
	return c.owner, c.err
}

func serveInitthread(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.address(0), c.address(1), c.int(2), c.pointer(3, false, "provided")
	if c.err == nil {
		if r3, err := c.InitThread(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		}
	}
	return c.owner, c.err
}

func serveFinalize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	if c.err == nil {
		c.ok(c.Finalize())
	}
	return c.owner, c.err
}

func serveAbort(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.int(1)
	if c.err == nil {
		c.ok(c.Abort(a0, a1))
	}
	return c.owner, c.err
}

func serveGethwresourceinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "info")
	if c.err == nil {
		if r0, err := c.GetHwResourceInfo(); c.ok(err) {
			a0.set(0, r0)
		} else {
			a0.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveAllocmem(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.info(1), c.address(2)
	if c.err == nil {
		c.ok(c.AllocMem(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFreemem(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.address(0)
	if c.err == nil {
		c.ok(c.FreeMem(a0))
	}
	return c.owner, c.err
}

func serveAbigetfortraninfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "info")
	if c.err == nil {
		if r0, err := c.AbiGetFortranInfo(); c.ok(err) {
			a0.set(0, r0)
		} else {
			a0.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveAbigetfortranbooleans(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.address(1), c.address(2), c.pointer(3, false, "is_set")
	if c.err == nil {
		if r3, err := c.AbiGetFortranBooleans(a0, a1, a2); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveAbisetfortraninfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.info(0)
	if c.err == nil {
		c.ok(c.AbiSetFortranInfo(a0))
	}
	return c.owner, c.err
}

func serveAbisetfortranbooleans(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.address(1), c.address(2)
	if c.err == nil {
		c.ok(c.AbiSetFortranBooleans(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveSessioninit(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.info(0), c.sessionErrhandler(1), c.pointer(2, standard, "session")
	if c.err == nil {
		if r2, err := c.SessionInit(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.SESSION_NULL)
		}
	}
	return c.owner, c.err
}

func serveSessionfinalize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "session")
	if c.err == nil {
		c.ok(c.SessionFinalize(a0))
	}
	return c.owner, c.err
}

func serveSessiongetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.session(0), c.pointer(1, standard, "info")
	if c.err == nil {
		if r1, err := c.SessionGetInfo(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveSessiongetnumpsets(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.session(0), c.info(1), c.pointer(2, false, "npsets")
	if c.err == nil {
		if r2, err := c.SessionGetNumPsets(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveSessiongetnthpset(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.session(0), c.info(1), c.int(2), c.pointer(3, false, "length"), c.address(4)
	if c.err == nil {
		c.ok(c.SessionGetNthPset(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveSessiongetpsetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.session(0), c.string(1), c.pointer(2, standard, "info")
	if c.err == nil {
		if r2, err := c.SessionGetPsetInfo(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveGroupfromsessionpset(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.session(0), c.string(1), c.pointer(2, standard, "newgroup")
	if c.err == nil {
		if r2, err := c.GroupFromSessionPset(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommseterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.errhandler(1)
	if c.err == nil {
		c.ok(c.SetErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveCommgeterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "errhandler")
	if c.err == nil {
		if r1, err := c.GetErrhandler(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.ERRHANDLER_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommcallerrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.int(1)
	if c.err == nil {
		c.ok(c.CallErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveWinseterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.errhandler(1)
	if c.err == nil {
		c.ok(c.SetErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveWingeterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.pointer(1, standard, "errhandler")
	if c.err == nil {
		if r1, err := c.GetErrhandler(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.ERRHANDLER_NULL)
		}
	}
	return c.owner, c.err
}

func serveWincallerrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.int(1)
	if c.err == nil {
		c.ok(c.CallErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveSessionseterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.session(0), c.errhandler(1)
	if c.err == nil {
		c.ok(c.SetErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveSessiongeterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.session(0), c.pointer(1, standard, "errhandler")
	if c.err == nil {
		if r1, err := c.GetErrhandler(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.ERRHANDLER_NULL)
		}
	}
	return c.owner, c.err
}

func serveSessioncallerrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.session(0), c.int(1)
	if c.err == nil {
		c.ok(c.CallErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveFileseterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.fileOrNull(0), c.errhandler(1)
	if c.err == nil {
		c.ok(c.SetErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveFilegeterrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.fileOrNull(0), c.pointer(1, standard, "errhandler")
	if c.err == nil {
		if r1, err := c.GetErrhandler(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.ERRHANDLER_NULL)
		}
	}
	return c.owner, c.err
}

func serveFilecallerrhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.fileOrNull(0), c.int(1)
	if c.err == nil {
		c.ok(c.CallErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveMPIXRaise(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.string(0), c.int(1), c.string(2)
	if c.err == nil {
		c.ok(c.Raise(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveErrhandlerset(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.errhandler(1)
	if c.err == nil {
		c.ok(c.SetErrhandler(a0, a1))
	}
	return c.owner, c.err
}

func serveErrhandlerget(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "errhandler")
	if c.err == nil {
		if r1, err := c.GetErrhandler(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.ERRHANDLER_NULL)
		}
	}
	return c.owner, c.err
}

func serveMPIXCommrevoke(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.comm(0)
	if c.err == nil {
		c.ok(c.CommRevoke(a0))
	}
	return c.owner, c.err
}

func serveMPIXCommisrevoked(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "flag")
	if c.err == nil {
		if r1, err := c.CommIsRevoked(a0); c.ok(err) {
			a1.set(0, fromBool(r1))
		}
	}
	return c.owner, c.err
}

func serveMPIXCommagree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, false, "flag")
	if c.err == nil {
		c.ok(c.CommAgree(a0, a1))
	}
	return c.owner, c.err
}

func serveMPIXCommshrink(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "newcomm")
	if c.err == nil {
		if r1, err := c.CommShrink(a0); c.ok(err) {
			a1.set(0, r1)
			rememberComm(r1)
		} else {
			a1.set(0, mpi.COMM_NULL)
		}
	}
	return c.owner, c.err
}

func serveMPIXCommgetfailed(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "group")
	if c.err == nil {
		if r1, err := c.CommGetFailed(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveMPIXCommackfailed(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.int(1), c.pointer(2, false, "acknowledged")
	if c.err == nil {
		if r2, err := c.CommAckFailed(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveMPIXCommfailureack(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.comm(0)
	if c.err == nil {
		c.ok(c.CommFailureAck(a0))
	}
	return c.owner, c.err
}

func serveMPIXCommfailuregetacked(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "group")
	if c.err == nil {
		if r1, err := c.CommFailureGetAcked(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileclose(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, true, "fh")
	if c.err == nil {
		c.ok(c.FileClose(a0))
	}
	return c.owner, c.err
}

func serveFiledelete(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.filename(0), c.info(1)
	if c.err == nil {
		c.ok(c.FileDelete(a0, a1))
	}
	return c.owner, c.err
}

func serveFilegetamode(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.pointer(1, false, "amode")
	if c.err == nil {
		if r1, err := c.FileGetAmode(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveFilegetatomicity(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.pointer(1, false, "flag")
	if c.err == nil {
		if r1, err := c.FileGetAtomicity(a0); c.ok(err) {
			a1.set(0, fromBool(r1))
		}
	}
	return c.owner, c.err
}

func serveFilegetbyteoffset(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.int(1), c.pointer(2, true, "disp")
	if c.err == nil {
		if r2, err := c.FileGetByteOffset(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveFilegetgroup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.pointer(1, standard, "group")
	if c.err == nil {
		if r1, err := c.FileGetGroup(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveFilegetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.pointer(1, standard, "info_used")
	if c.err == nil {
		if r1, err := c.FileGetInfo(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveFilegetposition(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.pointer(1, true, "offset")
	if c.err == nil {
		if r1, err := c.FileGetPosition(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveFilegetpositionshared(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.pointer(1, true, "offset")
	if c.err == nil {
		if r1, err := c.FileGetPositionShared(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveFilegetsize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.pointer(1, true, "size")
	if c.err == nil {
		if r1, err := c.FileGetSize(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveFilegettypeextent(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.datatype(1), c.pointer(2, true, "extent")
	if c.err == nil {
		if r2, err := c.FileGetTypeExtent(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveFilegetview(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.file(0), c.pointer(1, true, "disp"), c.pointer(2, standard, "etype"), c.pointer(3, standard, "filetype"), c.address(4)
	if c.err == nil {
		if r1, r2, r3, err := c.FileGetView(a0, a4); c.ok(err) {
			a1.set(0, r1)
			a2.set(0, r2)
			a3.set(0, r3)
		} else {
			a2.set(0, mpi.DATATYPE_NULL)
			a3.set(0, mpi.DATATYPE_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileiread(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.pointer(4, standard, "request")
	if c.err == nil {
		if r4, err := c.FileIread(a0, a1); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileireadall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.pointer(4, standard, "request")
	if c.err == nil {
		if r4, err := c.FileIreadAll(a0, a1); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileireadat(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.pointer(5, standard, "request")
	if c.err == nil {
		if r5, err := c.FileIreadAt(a0, a1, a2); c.ok(err) {
			a5.set(0, r5)
		} else {
			a5.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileireadatall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.pointer(5, standard, "request")
	if c.err == nil {
		if r5, err := c.FileIreadAtAll(a0, a1, a2); c.ok(err) {
			a5.set(0, r5)
		} else {
			a5.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileireadshared(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.pointer(4, standard, "request")
	if c.err == nil {
		if r4, err := c.FileIreadShared(a0, a1); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileiwrite(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.pointer(4, standard, "request")
	if c.err == nil {
		if r4, err := c.FileIwrite(a0, a1); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileiwriteall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.pointer(4, standard, "request")
	if c.err == nil {
		if r4, err := c.FileIwriteAll(a0, a1); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileiwriteat(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.pointer(5, standard, "request")
	if c.err == nil {
		if r5, err := c.FileIwriteAt(a0, a1, a2); c.ok(err) {
			a5.set(0, r5)
		} else {
			a5.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileiwriteatall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.pointer(5, standard, "request")
	if c.err == nil {
		if r5, err := c.FileIwriteAtAll(a0, a1, a2); c.ok(err) {
			a5.set(0, r5)
		} else {
			a5.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileiwriteshared(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.pointer(4, standard, "request")
	if c.err == nil {
		if r4, err := c.FileIwriteShared(a0, a1); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFileopen(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.filename(1), c.int(2), c.info(3), c.pointer(4, true, "fh")
	if c.err == nil {
		if r4, err := c.FileOpen(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.FILE_NULL)
		}
	}
	return c.owner, c.err
}

func serveFilepreallocate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.int(1)
	if c.err == nil {
		c.ok(c.FilePreallocate(a0, a1))
	}
	return c.owner, c.err
}

func serveFileread(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileRead(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveFilereadall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileReadAll(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveFilereadallbegin(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.data(1)
	if c.err == nil {
		c.ok(c.FileReadAllBegin(a0, a1))
	}
	return c.owner, c.err
}

func serveFilereadallend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.address(1), c.status(2)
	if c.err == nil {
		c.ok(c.FileEndSplit(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilereadat(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.status(5)
	if c.err == nil {
		c.ok(c.FileReadAt(a0, a1, a2, a5))
	}
	return c.owner, c.err
}

func serveFilereadatall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.status(5)
	if c.err == nil {
		c.ok(c.FileReadAtAll(a0, a1, a2, a5))
	}
	return c.owner, c.err
}

func serveFilereadatallbegin(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.int(1), c.data(2)
	if c.err == nil {
		c.ok(c.FileReadAtAllBegin(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilereadatallend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.address(1), c.status(2)
	if c.err == nil {
		c.ok(c.FileEndSplit(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilereadordered(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileReadOrdered(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveFilereadorderedbegin(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.data(1)
	if c.err == nil {
		c.ok(c.FileReadOrderedBegin(a0, a1))
	}
	return c.owner, c.err
}

func serveFilereadorderedend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.address(1), c.status(2)
	if c.err == nil {
		c.ok(c.FileEndSplit(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilereadshared(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileReadShared(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveFileseek(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.int(1), c.int(2)
	if c.err == nil {
		c.ok(c.FileSeek(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFileseekshared(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.int(1), c.int(2)
	if c.err == nil {
		c.ok(c.FileSeekShared(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilesetatomicity(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.bool(1)
	if c.err == nil {
		c.ok(c.FileSetAtomicity(a0, a1))
	}
	return c.owner, c.err
}

func serveFilesetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.info(1)
	if c.err == nil {
		c.ok(c.FileSetInfo(a0, a1))
	}
	return c.owner, c.err
}

func serveFilesetsize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.int(1)
	if c.err == nil {
		c.ok(c.FileSetSize(a0, a1))
	}
	return c.owner, c.err
}

func serveFilesetview(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.file(0), c.int(1), c.int(2), c.int(3), c.string(4), c.info(5)
	if c.err == nil {
		c.ok(c.FileSetView(a0, a1, a2, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveFilesync(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.file(0)
	if c.err == nil {
		c.ok(c.FileSync(a0))
	}
	return c.owner, c.err
}

func serveFilewrite(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileWrite(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveFilewriteall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileWriteAll(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveFilewriteallbegin(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.data(1)
	if c.err == nil {
		c.ok(c.FileWriteAllBegin(a0, a1))
	}
	return c.owner, c.err
}

func serveFilewriteallend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.address(1), c.status(2)
	if c.err == nil {
		c.ok(c.FileEndSplit(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilewriteat(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.status(5)
	if c.err == nil {
		c.ok(c.FileWriteAt(a0, a1, a2, a5))
	}
	return c.owner, c.err
}

func serveFilewriteatall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a5 := c.file(0), c.int(1), c.data(2), c.status(5)
	if c.err == nil {
		c.ok(c.FileWriteAtAll(a0, a1, a2, a5))
	}
	return c.owner, c.err
}

func serveFilewriteatallbegin(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.int(1), c.data(2)
	if c.err == nil {
		c.ok(c.FileWriteAtAllBegin(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilewriteatallend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.address(1), c.status(2)
	if c.err == nil {
		c.ok(c.FileEndSplit(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilewriteordered(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileWriteOrdered(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveFilewriteorderedbegin(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.file(0), c.data(1)
	if c.err == nil {
		c.ok(c.FileWriteOrderedBegin(a0, a1))
	}
	return c.owner, c.err
}

func serveFilewriteorderedend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.file(0), c.address(1), c.status(2)
	if c.err == nil {
		c.ok(c.FileEndSplit(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveFilewriteshared(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a4 := c.file(0), c.data(1), c.status(4)
	if c.err == nil {
		c.ok(c.FileWriteShared(a0, a1, a4))
	}
	return c.owner, c.err
}

func serveRegisterdatarep(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.filename(0), c.address(1), c.address(2), c.address(3), c.address(4)
	if c.err == nil {
		c.ok(c.RegisterDatarep(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveSend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5 := c.data(0), c.rank(3), c.tag(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Send(a0, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveSsend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5 := c.data(0), c.rank(3), c.tag(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Ssend(a0, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveBsend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5 := c.data(0), c.rank(3), c.tag(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Bsend(a0, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveRsend(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5 := c.data(0), c.rank(3), c.tag(4), c.comm(5)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Send(a0, a3, a4, a5))
	}
	return c.owner, c.err
}

func serveRecv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5, a6 := c.data(0), c.rank(3), c.tag(4), c.comm(5), c.status(6)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Recv(a0, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveSendrecv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5, a8, a9, a10, a11 := c.buffer(0, new(xmpi.Buffer)), c.rank(3), c.tag(4), c.buffer(5, new(xmpi.Buffer)), c.rank(8), c.tag(9), c.comm(10), c.status(11)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Sendrecv(a0, a3, a4, a5, a8, a9, a10, a11))
	}
	return c.owner, c.err
}

func serveSendrecvreplace(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4, a5, a6, a7, a8 := c.buffer(0, new(xmpi.Buffer)), c.rank(3), c.tag(4), c.rank(5), c.tag(6), c.comm(7), c.status(8)
	c.checkForm()
	if c.err == nil {
		c.ok(c.SendrecvReplace(a0, a3, a4, a5, a6, a7, a8))
	}
	return c.owner, c.err
}

func serveProbe(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.rank(0), c.tag(1), c.comm(2), c.status(3)
	if c.err == nil {
		c.ok(c.Probe(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveIprobe(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.rank(0), c.tag(1), c.comm(2), c.pointer(3, false, "flag"), c.status(4)
	if c.err == nil {
		if r3, err := c.Iprobe(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMprobe(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.rank(0), c.tag(1), c.comm(2), c.pointer(3, standard, "message"), c.status(4)
	if c.err == nil {
		if r3, err := c.Mprobe(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, r3)
		} else {
			a3.set(0, mpi.MESSAGE_NULL)
		}
	}
	return c.owner, c.err
}

func serveImprobe(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.rank(0), c.tag(1), c.comm(2), c.pointer(3, false, "flag"), c.pointer(4, standard, "message"), c.status(5)
	if c.err == nil {
		if r3, r4, err := c.Improbe(a0, a1, a2, a5); c.ok(err) {
			a3.set(0, fromBool(r3))
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.MESSAGE_NULL)
		}
	}
	return c.owner, c.err
}

func serveMrecv(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a4 := c.buffer(0, new(xmpi.Buffer)), c.pointer(3, standard, "message"), c.status(4)
	c.checkForm()
	if c.err == nil {
		c.ok(c.Mrecv(a0, a3, a4))
	}
	return c.owner, c.err
}

func serveWait(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.pointer(0, standard, "request"), c.status(1)
	if c.err == nil {
		c.ok(c.Wait(a0, a1))
	}
	return c.owner, c.err
}

func serveTest(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.pointer(0, standard, "request"), c.pointer(1, false, "flag"), c.status(2)
	if c.err == nil {
		c.ok(c.Test(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveWaitall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.array(1, standard), c.status(2)
	if c.err == nil {
		c.ok(c.Waitall(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTestall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.array(1, standard), c.pointer(2, false, "flag"), c.status(3)
	if c.err == nil {
		c.ok(c.Testall(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveWaitany(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.array(1, standard), c.pointer(2, false, "index"), c.status(3)
	if c.err == nil {
		c.ok(c.Waitany(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveTestany(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, standard), c.pointer(2, false, "index"), c.pointer(3, false, "flag"), c.status(4)
	if c.err == nil {
		c.ok(c.Testany(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveWaitsome(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, standard), c.pointer(2, false, "outcount"), c.array(3, false), c.status(4)
	if c.err == nil {
		c.ok(c.Waitsome(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveTestsome(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, standard), c.pointer(2, false, "outcount"), c.array(3, false), c.status(4)
	if c.err == nil {
		c.ok(c.Testsome(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveRequestgetstatus(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.pointer(1, false, "flag"), c.status(2)
	if c.err == nil {
		c.ok(c.RequestGetStatus(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveRequestgetstatusall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.array(1, standard), c.pointer(2, false, "flag"), c.status(3)
	if c.err == nil {
		c.ok(c.RequestGetStatusAll(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveRequestgetstatusany(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, standard), c.pointer(2, false, "index"), c.pointer(3, false, "flag"), c.status(4)
	if c.err == nil {
		c.ok(c.RequestGetStatusAny(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveRequestgetstatussome(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.int(0), c.array(1, standard), c.pointer(2, false, "outcount"), c.array(3, false), c.status(4)
	if c.err == nil {
		c.ok(c.RequestGetStatusSome(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveRequestfree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "request")
	if c.err == nil {
		c.ok(c.RequestFree(a0))
	}
	return c.owner, c.err
}

func serveCancel(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "request")
	if c.err == nil {
		c.ok(c.Cancel(a0))
	}
	return c.owner, c.err
}

func serveStart(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "request")
	if c.err == nil {
		c.ok(c.Start(a0))
	}
	return c.owner, c.err
}

func serveStartall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.array(1, standard)
	if c.err == nil {
		c.ok(c.Startall(a0, a1))
	}
	return c.owner, c.err
}

func serveGrequeststart(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.address(1), c.address(2), c.address(3), c.pointer(4, standard, "request")
	if c.err == nil {
		if r4, err := c.GrequestStart(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveGrequestcomplete(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.int(0)
	if c.err == nil {
		c.ok(c.GrequestComplete(a0))
	}
	return c.owner, c.err
}

func serveGetcount(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.status(0), c.datatype(1), c.pointer(2, f.large, "count")
	if c.err == nil {
		if r2, err := c.GetCount(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveGetelements(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.status(0), c.datatype(1), c.pointer(2, f.large, "count")
	if c.err == nil {
		if r2, err := c.GetElements(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveGetelementsx(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.status(0), c.datatype(1), c.pointer(2, true, "count")
	if c.err == nil {
		if r2, err := c.GetElements(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTestcancelled(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.pointer(1, false, "flag")
	if c.err == nil {
		if r1, err := c.TestCancelled(a0); c.ok(err) {
			a1.set(0, fromBool(r1))
		}
	}
	return c.owner, c.err
}

func serveStatusgetsource(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.pointer(1, false, "source")
	if c.err == nil {
		if r1, err := c.StatusGetSource(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveStatusgettag(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.pointer(1, false, "tag")
	if c.err == nil {
		if r1, err := c.StatusGetTag(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveStatusgeterror(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.pointer(1, false, "error")
	if c.err == nil {
		if r1, err := c.StatusGetError(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveStatussetsource(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.int(1)
	if c.err == nil {
		c.ok(c.StatusSetSource(a0, a1))
	}
	return c.owner, c.err
}

func serveStatussettag(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.int(1)
	if c.err == nil {
		c.ok(c.StatusSetTag(a0, a1))
	}
	return c.owner, c.err
}

func serveStatusseterror(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.int(1)
	if c.err == nil {
		c.ok(c.StatusSetError(a0, a1))
	}
	return c.owner, c.err
}

func serveStatussetcancelled(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.status(0), c.bool(1)
	if c.err == nil {
		c.ok(c.StatusSetCancelled(a0, a1))
	}
	return c.owner, c.err
}

func serveStatussetelements(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.status(0), c.datatype(1), c.int(2)
	if c.err == nil {
		c.ok(c.StatusSetElements(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveStatussetelementsx(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.status(0), c.datatype(1), c.int(2)
	if c.err == nil {
		c.ok(c.StatusSetElements(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveBufferattach(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.int(1)
	if c.err == nil {
		c.ok(c.BufferAttach(a0, a1))
	}
	return c.owner, c.err
}

func serveBufferdetach(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.pointer(1, f.large, "size")
	if c.err == nil {
		if r1, err := c.BufferDetach(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveBufferflush(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	if c.err == nil {
		c.ok(c.BufferFlush())
	}
	return c.owner, c.err
}

func serveBufferiflush(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "request")
	if c.err == nil {
		if r0, err := c.BufferIflush(); c.ok(err) {
			a0.set(0, r0)
		} else {
			a0.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveCommattachbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.address(1), c.int(2)
	if c.err == nil {
		c.ok(c.CommAttachBuffer(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveCommdetachbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.comm(0), c.address(1), c.pointer(2, f.large, "size")
	if c.err == nil {
		if r2, err := c.CommDetachBuffer(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveCommflushbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.comm(0)
	if c.err == nil {
		c.ok(c.CommFlushBuffer(a0))
	}
	return c.owner, c.err
}

func serveCommiflushbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.comm(0), c.pointer(1, standard, "request")
	if c.err == nil {
		if r1, err := c.CommIflushBuffer(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveSessionattachbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.session(0), c.address(1), c.int(2)
	if c.err == nil {
		c.ok(c.SessionAttachBuffer(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveSessiondetachbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.session(0), c.address(1), c.pointer(2, f.large, "size")
	if c.err == nil {
		if r2, err := c.SessionDetachBuffer(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveSessionflushbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.session(0)
	if c.err == nil {
		c.ok(c.SessionFlushBuffer(a0))
	}
	return c.owner, c.err
}

func serveSessioniflushbuffer(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.session(0), c.pointer(1, standard, "request")
	if c.err == nil {
		if r1, err := c.SessionIflushBuffer(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func servePsendinit(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8 := c.address(0), c.int(1), c.int(2), c.datatype(3), c.rank(4), c.tag(5), c.comm(6), c.info(7), c.pointer(8, standard, "request")
	if c.err == nil {
		if r8, err := c.PsendInit(a0, a1, a2, a3, a4, a5, a6, a7); c.ok(err) {
			a8.set(0, r8)
		} else {
			a8.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func servePrecvinit(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8 := c.address(0), c.int(1), c.int(2), c.datatype(3), c.rank(4), c.tag(5), c.comm(6), c.info(7), c.pointer(8, standard, "request")
	if c.err == nil {
		if r8, err := c.PrecvInit(a0, a1, a2, a3, a4, a5, a6, a7); c.ok(err) {
			a8.set(0, r8)
		} else {
			a8.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func servePready(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.int(1)
	if c.err == nil {
		c.ok(c.Pready(a0, a1))
	}
	return c.owner, c.err
}

func servePreadyrange(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.int(2)
	if c.err == nil {
		c.ok(c.PreadyRange(a0, a1, a2))
	}
	return c.owner, c.err
}

func servePreadylist(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.array(1, false), c.int(2)
	if c.err == nil {
		c.ok(c.PreadyList(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveParrived(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.pointer(2, false, "flag")
	if c.err == nil {
		if r2, err := c.Parrived(a0, a1); c.ok(err) {
			a2.set(0, fromBool(r2))
		}
	}
	return c.owner, c.err
}

func serveStatusc2f(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.CopyStatus(a0, a1))
	}
	return c.owner, c.err
}

func serveStatusf2c(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.CopyStatus(a0, a1))
	}
	return c.owner, c.err
}

func serveStatusc2f08(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.CopyStatus(a0, a1))
	}
	return c.owner, c.err
}

func serveStatusf082c(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.CopyStatus(a0, a1))
	}
	return c.owner, c.err
}

func serveStatusf2f08(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.CopyStatus(a0, a1))
	}
	return c.owner, c.err
}

func serveStatusf082f(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.CopyStatus(a0, a1))
	}
	return c.owner, c.err
}

func serveMPIICommsetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.int(1), c.address(2), c.int(3)
	if c.err == nil {
		c.ok(c.SetAttrAs(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveMPIITypesetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.datatype(0), c.int(1), c.address(2), c.int(3)
	if c.err == nil {
		c.ok(c.SetAttrAs(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveMPIIWinsetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.win(0), c.int(1), c.address(2), c.int(3)
	if c.err == nil {
		c.ok(c.SetAttrAs(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveMPIICommgetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.address(2), c.pointer(3, false, "flag"), c.int(4)
	if c.err == nil {
		if r3, err := c.GetAttrAs(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMPIITypegetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.datatype(0), c.int(1), c.address(2), c.pointer(3, false, "flag"), c.int(4)
	if c.err == nil {
		if r3, err := c.GetAttrAs(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMPIIWingetattr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.win(0), c.int(1), c.address(2), c.pointer(3, false, "flag"), c.int(4)
	if c.err == nil {
		if r3, err := c.GetAttrAs(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMPIIKeyvalsetproxy(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.address(1), c.address(2)
	if c.err == nil {
		c.ok(c.KeyvalSetProxy(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveMPIIGrequestsetlangf77(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.int(0)
	if c.err == nil {
		c.ok(c.GrequestSetLangF77(a0))
	}
	return c.owner, c.err
}

func serveMPIIOpsetcxx(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.op(0), c.address(1)
	if c.err == nil {
		c.ok(c.OpSetCxx(a0, a1))
	}
	return c.owner, c.err
}

func serveMPIXOpcreatex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.address(1), c.bool(2), c.address(3), c.pointer(4, standard, "op")
	if c.err == nil {
		if r4, err := c.OpCreateX(a0, a1, a2, a3); c.ok(err) {
			a4.set(0, r4)
		} else {
			a4.set(0, mpi.OP_NULL)
		}
	}
	return c.owner, c.err
}

func serveMPIICommgetattrfort(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.address(2), c.pointer(3, false, "flag"), c.int(4)
	if c.err == nil {
		if r3, err := c.GetAttrAs(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMPIRCommGetAttrfort(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.comm(0), c.int(1), c.address(2), c.pointer(3, false, "flag"), c.int(4)
	if c.err == nil {
		if r3, err := c.GetAttrAs(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMPIRTypeGetAttr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.datatype(0), c.int(1), c.address(2), c.pointer(3, false, "flag"), c.int(4)
	if c.err == nil {
		if r3, err := c.GetAttrAs(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMPIRWinGetAttr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.win(0), c.int(1), c.address(2), c.pointer(3, false, "flag"), c.int(4)
	if c.err == nil {
		if r3, err := c.GetAttrAs(a0, a1, a2, a4); c.ok(err) {
			a3.set(0, fromBool(r3))
		}
	}
	return c.owner, c.err
}

func serveMPIRCommSetAttr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.comm(0), c.int(1), c.address(2), c.int(3)
	if c.err == nil {
		c.ok(c.SetAttrAs(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveMPIRTypeSetAttr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.datatype(0), c.int(1), c.address(2), c.int(3)
	if c.err == nil {
		c.ok(c.SetAttrAs(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveMPIRWinSetAttr(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.win(0), c.int(1), c.address(2), c.int(3)
	if c.err == nil {
		c.ok(c.SetAttrAs(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveMPIRKeyvalsetproxy(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.address(1), c.address(2)
	if c.err == nil {
		c.ok(c.KeyvalSetProxy(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveMPIRGrequestsetlangf77(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.int(0)
	if c.err == nil {
		c.ok(c.GrequestSetLangF77(a0))
	}
	return c.owner, c.err
}

func serveMPIROpsetcxx(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.op(0), c.address(1)
	if c.err == nil {
		c.ok(c.OpSetCxx(a0, a1))
	}
	return c.owner, c.err
}

func serveTinitthread(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.pointer(1, false, "provided")
	if c.err == nil {
		if r1, err := c.TInitThread(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTfinalize(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	if c.err == nil {
		c.ok(c.TFinalize())
	}
	return c.owner, c.err
}

func serveTcategorychanged(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "update_number")
	if c.err == nil {
		if r0, err := c.TCategoryChanged(); c.ok(err) {
			a0.set(0, r0)
		}
	}
	return c.owner, c.err
}

func serveTcategorygetnum(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "num_cat")
	if c.err == nil {
		if r0, err := c.TCategoryGetNum(); c.ok(err) {
			a0.set(0, r0)
		}
	}
	return c.owner, c.err
}

func serveTcategorygetindex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.string(0), c.pointer(1, false, "cat_index")
	if c.err == nil {
		if r1, err := c.TCategoryGetIndex(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTcategorygetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7 := c.int(0), c.address(1), c.array(2, false), c.address(3), c.array(4, false), c.array(5, false), c.array(6, false), c.array(7, false)
	if c.err == nil {
		c.ok(c.TCategoryGetInfo(a0, a1, a2, a3, a4, a5, a6, a7))
	}
	return c.owner, c.err
}

func serveTcategorygetnumevents(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.pointer(1, false, "num_events")
	if c.err == nil {
		if r1, err := c.TCategoryGetNumEvents(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTcategorygetcategories(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.array(2, false)
	if c.err == nil {
		c.ok(c.TCategoryGetCategories(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTcategorygetcvars(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.array(2, false)
	if c.err == nil {
		c.ok(c.TCategoryGetCvars(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTcategorygetevents(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.array(2, false)
	if c.err == nil {
		c.ok(c.TCategoryGetEvents(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTcategorygetpvars(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.int(0), c.int(1), c.array(2, false)
	if c.err == nil {
		c.ok(c.TCategoryGetPvars(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTenumgetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.address(0), c.array(1, false), c.address(2), c.array(3, false)
	if c.err == nil {
		c.ok(c.TEnumGetInfo(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveTenumgetitem(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.int(1), c.array(2, false), c.address(3), c.array(4, false)
	if c.err == nil {
		c.ok(c.TEnumGetItem(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveTcvargetnum(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "num_cvar")
	if c.err == nil {
		if r0, err := c.TCvarGetNum(); c.ok(err) {
			a0.set(0, r0)
		}
	}
	return c.owner, c.err
}

func serveTcvargetindex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.string(0), c.pointer(1, false, "cvar_index")
	if c.err == nil {
		if r1, err := c.TCvarGetIndex(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTcvargetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8, a9 := c.int(0), c.address(1), c.array(2, false), c.array(3, false), c.array(4, standard), c.array(5, true), c.address(6), c.array(7, false), c.array(8, false), c.array(9, false)
	if c.err == nil {
		c.ok(c.TCvarGetInfo(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9))
	}
	return c.owner, c.err
}

func serveTcvarhandlealloc(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.address(1), c.pointer(2, true, "handle"), c.pointer(3, false, "count")
	if c.err == nil {
		if r2, r3, err := c.TCvarHandleAlloc(a0, a1); c.ok(err) {
			a2.set(0, r2)
			a3.set(0, r3)
		}
	}
	return c.owner, c.err
}

func serveTcvarhandlefree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, true, "handle")
	if c.err == nil {
		c.ok(c.TCvarHandleFree(a0))
	}
	return c.owner, c.err
}

func serveTcvarread(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.TCvarRead(a0, a1))
	}
	return c.owner, c.err
}

func serveTcvarwrite(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.TCvarWrite(a0, a1))
	}
	return c.owner, c.err
}

func serveTpvargetnum(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "num_pvar")
	if c.err == nil {
		if r0, err := c.TPvarGetNum(); c.ok(err) {
			a0.set(0, r0)
		}
	}
	return c.owner, c.err
}

func serveTpvargetindex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.string(0), c.int(1), c.pointer(2, false, "pvar_index")
	if c.err == nil {
		if r2, err := c.TPvarGetIndex(a0, a1); c.ok(err) {
			a2.set(0, r2)
		}
	}
	return c.owner, c.err
}

func serveTpvargetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12 := c.int(0), c.address(1), c.array(2, false), c.array(3, false), c.array(4, false), c.array(5, standard), c.array(6, true), c.address(7), c.array(8, false), c.array(9, false), c.array(10, false), c.array(11, false), c.array(12, false)
	if c.err == nil {
		c.ok(c.TPvarGetInfo(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12))
	}
	return c.owner, c.err
}

func serveTpvarsessioncreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, true, "session")
	if c.err == nil {
		if r0, err := c.TPvarSessionCreate(); c.ok(err) {
			a0.set(0, r0)
		}
	}
	return c.owner, c.err
}

func serveTpvarsessionfree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, true, "session")
	if c.err == nil {
		c.ok(c.TPvarSessionFree(a0))
	}
	return c.owner, c.err
}

func serveTpvarhandlealloc(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.int(1), c.address(2), c.pointer(3, true, "handle"), c.pointer(4, false, "count")
	if c.err == nil {
		if r3, r4, err := c.TPvarHandleAlloc(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
			a4.set(0, r4)
		}
	}
	return c.owner, c.err
}

func serveTpvarhandlefree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.pointer(1, true, "handle")
	if c.err == nil {
		c.ok(c.TPvarHandleFree(a0, a1))
	}
	return c.owner, c.err
}

func serveTpvarstart(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.TPvarStart(a0, a1))
	}
	return c.owner, c.err
}

func serveTpvarstop(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.TPvarStop(a0, a1))
	}
	return c.owner, c.err
}

func serveTpvarread(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.address(1), c.address(2)
	if c.err == nil {
		c.ok(c.TPvarRead(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTpvarwrite(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.address(1), c.address(2)
	if c.err == nil {
		c.ok(c.TPvarWrite(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTpvarreset(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.TPvarReset(a0, a1))
	}
	return c.owner, c.err
}

func serveTpvarreadreset(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.address(1), c.address(2)
	if c.err == nil {
		c.ok(c.TPvarReadreset(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTsourcegetnum(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "num_sources")
	if c.err == nil {
		if r0, err := c.TSourceGetNum(); c.ok(err) {
			a0.set(0, r0)
		}
	}
	return c.owner, c.err
}

func serveTsourcegetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8 := c.int(0), c.address(1), c.array(2, false), c.address(3), c.array(4, false), c.array(5, false), c.array(6, true), c.array(7, true), c.array(8, standard)
	if c.err == nil {
		c.ok(c.TSourceGetInfo(a0, a1, a2, a3, a4, a5, a6, a7, a8))
	}
	return c.owner, c.err
}

func serveTsourcegettimestamp(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.int(0), c.pointer(1, true, "timestamp")
	if c.err == nil {
		if r1, err := c.TSourceGetTimestamp(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTeventgetnum(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, false, "num_events")
	if c.err == nil {
		if r0, err := c.TEventGetNum(); c.ok(err) {
			a0.set(0, r0)
		}
	}
	return c.owner, c.err
}

func serveTeventgetindex(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.string(0), c.pointer(1, false, "event_index")
	if c.err == nil {
		if r1, err := c.TEventGetIndex(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTeventgetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11 := c.int(0), c.address(1), c.array(2, false), c.array(3, false), c.array(4, standard), c.array(5, true), c.array(6, false), c.array(7, true), c.array(8, standard), c.address(9), c.array(10, false), c.array(11, false)
	if c.err == nil {
		c.ok(c.TEventGetInfo(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11))
	}
	return c.owner, c.err
}

func serveTeventhandlealloc(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.address(1), c.info(2), c.pointer(3, true, "event_registration")
	if c.err == nil {
		if r3, err := c.TEventHandleAlloc(a0, a1, a2); c.ok(err) {
			a3.set(0, r3)
		}
	}
	return c.owner, c.err
}

func serveTeventhandlefree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.address(1), c.address(2)
	if c.err == nil {
		c.ok(c.TEventHandleFree(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTeventhandlegetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.pointer(1, standard, "info_used")
	if c.err == nil {
		if r1, err := c.TEventHandleGetInfo(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveTeventhandlesetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.info(1)
	if c.err == nil {
		c.ok(c.TEventHandleSetInfo(a0, a1))
	}
	return c.owner, c.err
}

func serveTeventregistercallback(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.address(0), c.address(1), c.info(2), c.address(3), c.address(4)
	if c.err == nil {
		c.ok(c.TEventRegisterCallback(a0, a1, a2, a3, a4))
	}
	return c.owner, c.err
}

func serveTeventcallbackgetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.address(1), c.pointer(2, standard, "info_used")
	if c.err == nil {
		if r2, err := c.TEventCallbackGetInfo(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func serveTeventcallbacksetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.address(1), c.info(2)
	if c.err == nil {
		c.ok(c.TEventCallbackSetInfo(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTeventsetdroppedhandler(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.TEventSetDroppedHandler(a0, a1))
	}
	return c.owner, c.err
}

func serveTeventread(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.address(0), c.int(1), c.address(2)
	if c.err == nil {
		c.ok(c.TEventRead(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveTeventcopy(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.address(1)
	if c.err == nil {
		c.ok(c.TEventCopy(a0, a1))
	}
	return c.owner, c.err
}

func serveTeventgetsource(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.pointer(1, false, "source_index")
	if c.err == nil {
		if r1, err := c.TEventGetSource(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveTeventgettimestamp(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.address(0), c.pointer(1, true, "event_timestamp")
	if c.err == nil {
		if r1, err := c.TEventGetTimestamp(a0); c.ok(err) {
			a1.set(0, r1)
		}
	}
	return c.owner, c.err
}

func serveWincreate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.address(0), c.int(1), c.int(2), c.info(3), c.comm(4), c.pointer(5, standard, "win")
	if c.err == nil {
		if r5, err := c.WinCreate(a0, a1, a2, a3, a4); c.ok(err) {
			a5.set(0, r5)
		} else {
			a5.set(0, mpi.WIN_NULL)
		}
	}
	return c.owner, c.err
}

func serveWinallocate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.int(0), c.int(1), c.info(2), c.comm(3), c.address(4), c.pointer(5, standard, "win")
	if c.err == nil {
		if r5, err := c.WinAllocate(a0, a1, a2, a3, a4); c.ok(err) {
			a5.set(0, r5)
		} else {
			a5.set(0, mpi.WIN_NULL)
		}
	}
	return c.owner, c.err
}

func serveWinallocateshared(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5 := c.int(0), c.int(1), c.info(2), c.comm(3), c.address(4), c.pointer(5, standard, "win")
	if c.err == nil {
		if r5, err := c.WinAllocateShared(a0, a1, a2, a3, a4); c.ok(err) {
			a5.set(0, r5)
		} else {
			a5.set(0, mpi.WIN_NULL)
		}
	}
	return c.owner, c.err
}

func serveWincreatedynamic(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.info(0), c.comm(1), c.pointer(2, standard, "win")
	if c.err == nil {
		if r2, err := c.WinCreateDynamic(a0, a1); c.ok(err) {
			a2.set(0, r2)
		} else {
			a2.set(0, mpi.WIN_NULL)
		}
	}
	return c.owner, c.err
}

func serveWinsharedquery(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4 := c.win(0), c.rank(1), c.pointer(2, true, "size"), c.pointer(3, f.large, "disp_unit"), c.address(4)
	if c.err == nil {
		if r2, r3, err := c.WinSharedQuery(a0, a1, a4); c.ok(err) {
			a2.set(0, r2)
			a3.set(0, r3)
		}
	}
	return c.owner, c.err
}

func serveWinattach(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.win(0), c.address(1), c.int(2)
	if c.err == nil {
		c.ok(c.WinAttach(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveWindetach(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.address(1)
	if c.err == nil {
		c.ok(c.WinDetach(a0, a1))
	}
	return c.owner, c.err
}

func serveWinfree(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.pointer(0, standard, "win")
	if c.err == nil {
		c.ok(c.WinFree(a0))
	}
	return c.owner, c.err
}

func serveWingetgroup(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.pointer(1, standard, "group")
	if c.err == nil {
		if r1, err := c.WinGetGroup(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.GROUP_NULL)
		}
	}
	return c.owner, c.err
}

func serveWinsetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.info(1)
	if c.err == nil {
		c.ok(c.WinSetInfo(a0, a1))
	}
	return c.owner, c.err
}

func serveWingetinfo(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.pointer(1, standard, "info")
	if c.err == nil {
		if r1, err := c.WinGetInfo(a0); c.ok(err) {
			a1.set(0, r1)
		} else {
			a1.set(0, mpi.INFO_NULL)
		}
	}
	return c.owner, c.err
}

func servePut(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7 := c.buffer(0, new(xmpi.Buffer)), c.target(3), c.win(7)
	if c.err == nil {
		c.ok(c.Put(a0, a3, a7))
	}
	return c.owner, c.err
}

func serveGet(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7 := c.buffer(0, new(xmpi.Buffer)), c.target(3), c.win(7)
	if c.err == nil {
		c.ok(c.Get(a0, a3, a7))
	}
	return c.owner, c.err
}

func serveAccumulate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7, a8 := c.buffer(0, new(xmpi.Buffer)), c.target(3), c.oneSidedOp(7), c.win(8)
	if c.err == nil {
		c.ok(c.Accumulate(a0, a3, a7, a8))
	}
	return c.owner, c.err
}

func serveGetaccumulate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6, a10, a11 := c.data(0), c.buffer(3, new(xmpi.Buffer)), c.target(6), c.oneSidedOp(10), c.win(11)
	if c.err == nil {
		c.ok(c.GetAccumulate(a0, a3, a6, a10, a11))
	}
	return c.owner, c.err
}

func serveRput(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7, a8 := c.buffer(0, new(xmpi.Buffer)), c.target(3), c.win(7), c.pointer(8, standard, "request")
	if c.err == nil {
		if r8, err := c.Rput(a0, a3, a7); c.ok(err) {
			a8.set(0, r8)
		} else {
			a8.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveRget(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7, a8 := c.buffer(0, new(xmpi.Buffer)), c.target(3), c.win(7), c.pointer(8, standard, "request")
	if c.err == nil {
		if r8, err := c.Rget(a0, a3, a7); c.ok(err) {
			a8.set(0, r8)
		} else {
			a8.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveRaccumulate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a7, a8, a9 := c.buffer(0, new(xmpi.Buffer)), c.target(3), c.oneSidedOp(7), c.win(8), c.pointer(9, standard, "request")
	if c.err == nil {
		if r9, err := c.Raccumulate(a0, a3, a7, a8); c.ok(err) {
			a9.set(0, r9)
		} else {
			a9.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveRgetaccumulate(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a3, a6, a10, a11, a12 := c.data(0), c.buffer(3, new(xmpi.Buffer)), c.target(6), c.oneSidedOp(10), c.win(11), c.pointer(12, standard, "request")
	if c.err == nil {
		if r12, err := c.RgetAccumulate(a0, a3, a6, a10, a11); c.ok(err) {
			a12.set(0, r12)
		} else {
			a12.set(0, mpi.REQUEST_NULL)
		}
	}
	return c.owner, c.err
}

func serveFetchandop(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.address(0), c.address(1), c.datatype(2), c.rank(3), c.int(4), c.oneSidedOp(5), c.win(6)
	if c.err == nil {
		c.ok(c.FetchAndOp(a0, a1, a2, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveCompareandswap(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3, a4, a5, a6 := c.address(0), c.address(1), c.address(2), c.datatype(3), c.rank(4), c.int(5), c.win(6)
	if c.err == nil {
		c.ok(c.CompareAndSwap(a0, a1, a2, a3, a4, a5, a6))
	}
	return c.owner, c.err
}

func serveWinfence(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.assertion(0), c.win(1)
	if c.err == nil {
		c.ok(c.WinFence(a0, a1))
	}
	return c.owner, c.err
}

func serveWinpost(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.group(0), c.assertion(1), c.win(2)
	if c.err == nil {
		c.ok(c.WinPost(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveWinstart(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2 := c.group(0), c.assertion(1), c.win(2)
	if c.err == nil {
		c.ok(c.WinStart(a0, a1, a2))
	}
	return c.owner, c.err
}

func serveWincomplete(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.win(0)
	if c.err == nil {
		c.ok(c.WinComplete(a0))
	}
	return c.owner, c.err
}

func serveWinwait(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.win(0)
	if c.err == nil {
		c.ok(c.WinWait(a0))
	}
	return c.owner, c.err
}

func serveWintest(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.win(0), c.pointer(1, false, "flag")
	if c.err == nil {
		if r1, err := c.WinTest(a0); c.ok(err) {
			a1.set(0, fromBool(r1))
		}
	}
	return c.owner, c.err
}

func serveWinlock(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1, a2, a3 := c.int(0), c.rank(1), c.assertion(2), c.win(3)
	if c.err == nil {
		c.ok(c.WinLock(a0, a1, a2, a3))
	}
	return c.owner, c.err
}

func serveWinunlock(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.rank(0), c.win(1)
	if c.err == nil {
		c.ok(c.WinUnlock(a0, a1))
	}
	return c.owner, c.err
}

func serveWinlockall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.assertion(0), c.win(1)
	if c.err == nil {
		c.ok(c.WinLockAll(a0, a1))
	}
	return c.owner, c.err
}

func serveWinunlockall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.win(0)
	if c.err == nil {
		c.ok(c.WinUnlockAll(a0))
	}
	return c.owner, c.err
}

func serveWinflush(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.rank(0), c.win(1)
	if c.err == nil {
		c.ok(c.WinFlush(a0, a1))
	}
	return c.owner, c.err
}

func serveWinflushall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.win(0)
	if c.err == nil {
		c.ok(c.WinFlushAll(a0))
	}
	return c.owner, c.err
}

func serveWinflushlocal(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0, a1 := c.rank(0), c.win(1)
	if c.err == nil {
		c.ok(c.WinFlushLocal(a0, a1))
	}
	return c.owner, c.err
}

func serveWinflushlocalall(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.win(0)
	if c.err == nil {
		c.ok(c.WinFlushLocalAll(a0))
	}
	return c.owner, c.err
}

func serveWinsync(f *function, args *Arguments) (*object, error) {
	c := call{function: f, args: args}
	a0 := c.win(0)
	if c.err == nil {
		c.ok(c.WinSync(a0))
	}
	return c.owner, c.err
}
