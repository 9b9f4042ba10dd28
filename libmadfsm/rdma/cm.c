/* SPDX-License-Identifier: BSD-2-Clause */
/* Gives a path to the connection manager. */
#include <madfsm/rdma.h>

#include <errno.h>
#include <string.h>

_Static_assert(sizeof(struct ibv_path_record) == sizeof(struct madfsm_path_record), "both are wire images");

int madfsm_rdma_init_path_data(const struct madfsm_path_record *path, struct ibv_path_data *ret,
			       struct madfsm_error *error)
{
	if (!madfsm_path_record_get_reversible(path))
		return madfsm_error_set(error, -EINVAL,
					"a connection needs a reversible path: set Reversible in the query");

	/* The kernel passes over a path with any other flags. */
	*ret = (struct ibv_path_data){
		.flags = IBV_PATH_FLAG_GMP | IBV_PATH_FLAG_PRIMARY | IBV_PATH_FLAG_BIDIRECTIONAL,
	};
	memcpy(&ret->path, path, sizeof ret->path);
	return 0;
}

int madfsm_rdma_set_path(struct rdma_cm_id *id, const struct madfsm_path_record *path,
			 struct madfsm_error *error)
{
	struct ibv_path_data data;
	int r = madfsm_rdma_init_path_data(path, &data, error);

	if (r < 0)
		return r;
	if (rdma_set_option(id, RDMA_OPTION_IB, RDMA_OPTION_IB_PATH, &data, sizeof data) < 0)
		return madfsm_error_set(error, -errno,
					"the connection manager refused the path: %m; it takes one after "
					"ADDR_RESOLVED, in place of rdma_resolve_route()");
	return 0;
}
