/* SPDX-License-Identifier: BSD-2-Clause */
/* Hands a PathRecord to librdmacm or libibverbs. Nothing here keeps a pointer or waits for the fabric. */
#pragma once

#include <madfsm/wire.h>

#include <infiniband/sa.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

MADFSM_BEGIN_DECLS

/*
 * The path as the primary one of a connection, for rdma_addrinfo's ai_route. Fails with -EINVAL unless it
 * is reversible.
 */
int madfsm_rdma_init_path_data(const struct madfsm_path_record *path, struct ibv_path_data *ret,
			       struct madfsm_error *error);

/*
 * Takes the place of rdma_resolve_route(), once the address of @id is resolved. The caller must then consume
 * RDMA_CM_EVENT_ROUTE_RESOLVED from the id's channel. Fails as above, or as rdma_set_option() does.
 */
int madfsm_rdma_set_path(struct rdma_cm_id *id, const struct madfsm_path_record *path,
			 struct madfsm_error *error);

/*
 * The address for ibv_create_ah(), on the port of @context that has the path's source GID. Fails with
 * -EADDRNOTAVAIL if there is none or that port no longer has the source LID, or as querying the device does.
 */
int madfsm_rdma_init_ah_attr(struct ibv_context *context, const struct madfsm_path_record *path,
			     struct ibv_ah_attr *ret, struct madfsm_error *error);

/*
 * Sets the members of @attr that come from the paths, and leaves the others. @alternate may be NULL, or start
 * at another port of @context. Returns the bits to add to ibv_modify_qp()'s mask when moving a reliable
 * connection to attr->qp_state:
 *
 *   IBV_QPS_INIT  IBV_QP_PKEY_INDEX, IBV_QP_PORT
 *   IBV_QPS_RTR   IBV_QP_AV, IBV_QP_PATH_MTU, and with an alternate IBV_QP_ALT_PATH
 *   IBV_QPS_RTS   IBV_QP_TIMEOUT, and with an alternate IBV_QP_PATH_MIG_STATE
 *
 * Fails as madfsm_rdma_init_ah_attr() does, with -ENOKEY if the port is not in the path's partition, and with
 * -EINVAL for another state or an MTU that verbs lacks.
 */
int madfsm_rdma_init_qp_attr(struct ibv_context *context, const struct madfsm_path_record *primary,
			     const struct madfsm_path_record *alternate, struct ibv_qp_attr *attr,
			     struct madfsm_error *error);

MADFSM_END_DECLS
