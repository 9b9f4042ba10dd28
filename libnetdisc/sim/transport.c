/* SPDX-License-Identifier: BSD-2-Clause */
/* An open port of the simulator. It accepts and refuses the same packets as a kernel's port. */
#include "traffic.h"

void sim_check_devices(struct netdisc_sim *sim)
{
	for (unsigned i = 0; i < sim->locals->len; i++) {
		struct sim_local *local = sim->locals->pdata[i];

		if (port_is_present(sim_find_port(sim, local->place)))
			continue;
		local->gone = true;
		sim_forget_messages(local);
	}
}

static bool is_open_on(const struct sim_local *local, const struct sim_port *port)
{
	return port && !local->gone && local->place.guid == node_get_guid(port->node) &&
	       local->place.port == port_get_base(port)->number;
}

static struct sim_local *find_service(const struct netdisc_sim *sim, const struct sim_port *port,
				      const struct madfsm_service *wanted)
{
	bool has_oui = wanted->mgmt_class >= MADFSM_CLASS_VENDOR_OUI_FIRST &&
		       wanted->mgmt_class <= MADFSM_CLASS_VENDOR_OUI_LAST;

	for (unsigned i = 0; i < sim->locals->len; i++) {
		struct sim_local *local = sim->locals->pdata[i];

		for (unsigned j = 0; j < local->services->len && is_open_on(local, port); j++) {
			const struct madfsm_service *service =
				&g_array_index(local->services, struct madfsm_service, j);

			if (service->mgmt_class == wanted->mgmt_class &&
			    service->class_version == wanted->class_version &&
			    (!has_oui || service->oui == wanted->oui) &&
			    (service->methods[0] & wanted->methods[0] ||
			     service->methods[1] & wanted->methods[1]))
				return local;
		}
	}
	return NULL;
}

struct sim_local *sim_find_server(const struct netdisc_sim *sim, const struct sim_port *port, const void *mad)
{
	uint8_t method = madfsm_mad_header_get_method(mad);
	struct madfsm_service wanted = {
		.mgmt_class = madfsm_mad_header_get_mgmt_class(mad),
		.class_version = madfsm_mad_header_get_class_version(mad),
		.oui = madfsm_vendor_mad_get_oui(mad),
	};

	wanted.methods[method / 64] = UINT64_C(1) << method % 64;
	return find_service(sim, port, &wanted);
}

struct sim_local *sim_find_client(const struct netdisc_sim *sim, const struct sim_port *port, const void *mad)
{
	for (unsigned i = 0; i < sim->locals->len; i++) {
		struct sim_local *local = sim->locals->pdata[i];

		if (local->agent == madfsm_mad_header_get_transaction_id(mad) >> 32 &&
		    is_open_on(local, port))
			return local;
	}
	return NULL;
}

static bool is_rmpp(const struct madfsm_packet *packet)
{
	uint8_t mgmt_class = madfsm_mad_header_get_mgmt_class(packet->mad);
	bool may_be =
		mgmt_class == MADFSM_CLASS_SA || mgmt_class == MADFSM_CLASS_DEVICE ||
		mgmt_class == MADFSM_CLASS_DEVICE_ADMIN || mgmt_class == MADFSM_CLASS_BIS ||
		(mgmt_class >= MADFSM_CLASS_VENDOR_OUI_FIRST && mgmt_class <= MADFSM_CLASS_VENDOR_OUI_LAST);

	return may_be &&
	       packet->size >= sizeof(struct madfsm_mad_header) + sizeof(struct madfsm_rmpp_header) &&
	       madfsm_rmpp_header_get_rmpp_flags(madfsm_sa_mad_get_rmpp(packet->mad)) &
		       MADFSM_RMPP_FLAG_ACTIVE;
}

static bool may_leave_by(const struct sim_port *port, const struct madfsm_dr_smp *smp)
{
	unsigned hops = madfsm_dr_smp_get_hop_count(smp);

	if (!hops || port->node->is_switch || madfsm_dr_smp_get_dr_slid(smp) != MADFSM_PERMISSIVE_LID)
		return hops <= MADFSM_MAX_HOPS;
	return hops <= MADFSM_MAX_HOPS && madfsm_dr_smp_get_initial_path(smp)[1] == port->number;
}

static int check_send(const struct sim_local *local, const struct sim_port *port,
		      const struct madfsm_packet *packet)
{
	uint8_t mgmt_class = madfsm_mad_header_get_mgmt_class(packet->mad);
	uint64_t key = header_get_key(packet->mad);

	if (class_is_smp(mgmt_class) && port->faults.no_qp0)
		return -EPROTONOSUPPORT;
	if (mgmt_class == MADFSM_CLASS_SMP_DIRECTED && !may_leave_by(port, packet->mad))
		return -EINVAL;
	if (!class_is_smp(mgmt_class) && local->sim->subnet.needs_grh && !packet->address.has_grh)
		return -EINVAL;
	if (!class_is_smp(mgmt_class) && packet->address.p_key &&
	    !sim_port_find_p_key(port, packet->address.p_key))
		return -EINVAL;
	if (!madfsm_mad_header_get_response(packet->mad) && g_hash_table_contains(local->pending, &key))
		return -EINVAL;
	return 0;
}

static void count_send(struct netdisc_sim *sim, const struct madfsm_mad_header *header)
{
	uint8_t mgmt_class = madfsm_mad_header_get_mgmt_class(header);

	sim->counters[NETDISC_SIM_MADS]++;
	sim->counters[NETDISC_SIM_SMPS] += class_is_smp(mgmt_class);
	sim->counters[NETDISC_SIM_SA_MADS] += mgmt_class == MADFSM_CLASS_SA;
	sim->counters[NETDISC_SIM_PERF_MADS] += mgmt_class == MADFSM_CLASS_PERF;
	sim->counters[NETDISC_SIM_SETS] += madfsm_mad_header_get_method(header) == MADFSM_METHOD_SET;
}

static int send_packet(struct madfsm_transport *transport, const struct madfsm_packet *packet)
{
	struct sim_local *local = (struct sim_local *)transport;
	struct netdisc_sim *sim = local->sim;

	sim_spend(sim, sim->timing.host_us);
	if (local->gone)
		return -ENODEV;
	if (sim->sends_to_failure && !--sim->sends_to_failure)
		return -EIO;
	if (packet->size < sizeof(struct madfsm_mad_header) ||
	    packet->size > (is_rmpp(packet) ? MADFSM_MAX_MESSAGE_SIZE : MADFSM_MAD_SIZE))
		return -EINVAL;

	g_autofree void *mad =
		memcpy(g_malloc0(MAX(packet->size, MADFSM_MAD_SIZE)), packet->mad, packet->size);
	const struct sim_port *port = sim_find_port(sim, local->place);
	struct madfsm_packet copy = *packet;
	copy.mad = mad;
	copy.size = is_rmpp(packet) ? packet->size : MADFSM_MAD_SIZE;
	if (!madfsm_mad_header_get_response(mad))
		madfsm_mad_header_set_transaction_id(mad, (uint64_t)local->agent << 32 |
								  (uint32_t)header_get_key(mad));

	int r = check_send(local, port, &copy);
	if (r < 0)
		return r;
	count_send(sim, mad);
	if (!port->faults.hung)
		sim_carry(local, &copy);
	return 0;
}

static int receive_packet(struct madfsm_transport *transport, struct madfsm_packet *ret)
{
	struct sim_local *local = (struct sim_local *)transport;
	struct netdisc_sim *sim = local->sim;

	sim_advance(sim, 0);
	local->has_read = true;
	local->deaf = false;
	if (local->gone)
		return -ENODEV;
	if (!local->ready.length)
		return -EAGAIN;
	g_free(local->received);
	local->received = g_queue_pop_head(&local->ready);
	*ret = local->received->packet;
	sim_spend(sim, sim->timing.host_us * (int64_t)(1 + ret->size / (MADFSM_MAD_SIZE + 1)));
	return 0;
}

static int get_fds(G_GNUC_UNUSED struct madfsm_transport *transport, G_GNUC_UNUSED int fds[MADFSM_MAX_FDS])
{
	return 0;
}

static int64_t get_time_us(struct madfsm_transport *transport)
{
	struct netdisc_sim *sim = ((struct sim_local *)transport)->sim;

	if (sim->real_time)
		sim_advance(sim, 0);
	return sim->now_us;
}

static int get_port(struct madfsm_transport *transport, struct madfsm_local_port *ret)
{
	const struct sim_local *local = (struct sim_local *)transport;
	const struct netdisc_sim *sim = local->sim;

	if (local->gone)
		return -ENODEV;

	const struct sim_port *port = sim_find_port(sim, local->place);
	*ret = (struct madfsm_local_port){
		.guid = sim_port_get_guid(port),
		.subnet_prefix = sim->subnet.prefix,
		.lid = port->lid,
		.sm_lid = sim_get_sm_lid(sim),
		.number = port->number,
		.lmc = port->lmc,
		.sm_sl = sim->subnet.sm_sl,
		.state = port->state,
		.grh_required = sim->subnet.needs_grh,
	};
	g_snprintf(ret->device, sizeof ret->device, "sim%u", local->device_number);
	return 0;
}

static bool has_report(const struct madfsm_service *service)
{
	return service->mgmt_class == MADFSM_CLASS_SA && service->methods[0] >> MADFSM_METHOD_REPORT & 1;
}

/* Whether a program other than @local's has one of these methods on its port. */
static bool is_taken(const struct sim_local *local, const struct madfsm_service *service)
{
	const struct sim_local *owner =
		find_service(local->sim, sim_find_port(local->sim, local->place), service);

	return owner ? owner != local : has_report(service) && local->sim->sa.report_is_taken;
}

static bool services_equal(const struct madfsm_service *a, const struct madfsm_service *b)
{
	return a->mgmt_class == b->mgmt_class && a->class_version == b->class_version && a->oui == b->oui &&
	       !memcmp(a->methods, b->methods, sizeof a->methods);
}

static int serve(struct madfsm_transport *transport, const struct madfsm_service *service)
{
	const struct sim_local *local = (struct sim_local *)transport;

	if (local->gone)
		return -ENODEV;
	if (class_is_smp(service->mgmt_class))
		return -EOPNOTSUPP;
	if (is_taken(local, service))
		return -EADDRINUSE;
	for (unsigned i = 0; i < local->services->len; i++)
		if (services_equal(&g_array_index(local->services, struct madfsm_service, i), service))
			return 0;
	g_array_append_vals(local->services, service, 1);
	return 0;
}

/* If another program took the Report method while the port was closed, the port reopens without it. */
static void give_up_report_if_taken(struct sim_local *local)
{
	for (unsigned i = local->services->len; i--;) {
		const struct madfsm_service *service =
			&g_array_index(local->services, struct madfsm_service, i);

		if (has_report(service) && is_taken(local, service))
			g_array_remove_index(local->services, i);
	}
}

static int reopen(struct madfsm_transport *transport, struct madfsm_error *error)
{
	struct sim_local *local = (struct sim_local *)transport;

	sim_advance(local->sim, 0);
	if (!port_is_present(sim_find_port(local->sim, local->place)))
		return sim_refuse_removed(local->place.guid, error);
	sim_forget_messages(local);
	give_up_report_if_taken(local);
	local->gone = local->deaf = false;
	local->agent = ++local->sim->last_agent;
	return 0;
}

static void close_port(struct madfsm_transport *transport)
{
	struct sim_local *local = (struct sim_local *)transport;

	sim_forget_messages(local);
	g_ptr_array_remove(local->sim->locals, local);
	netdisc_sim_free(local->sim);
	g_array_unref(local->services);
	g_hash_table_unref(local->pending);
	g_free(local->received);
	g_free(local);
}

static const struct madfsm_transport_ops ops = {
	.send = send_packet,
	.receive = receive_packet,
	.get_fds = get_fds,
	.get_time_us = get_time_us,
	.get_port = get_port,
	.free = close_port,
	.serve = serve,
	.reopen = reopen,
	.get_sleep_us = sim_get_sleep_us,
	.idle = sim_idle,
};

static struct madfsm_transport *open_port(struct netdisc_sim *sim, const struct sim_port *port)
{
	struct sim_local *local = g_new(struct sim_local, 1);

	*local = (struct sim_local){
		.transport.ops = &ops,
		.sim = sim,
		.place = port_get_place(port),
		.device_number = sim_node_get_device_number(sim, port->node),
		.agent = ++sim->last_agent,
		.services = g_array_new(FALSE, FALSE, sizeof(struct madfsm_service)),
		.pending = g_hash_table_new(g_int64_hash, g_int64_equal),
		.wake_us = MADFSM_NEVER,
	};
	g_ref_count_inc(&sim->references);
	g_ptr_array_add(sim->locals, local);
	return &local->transport;
}

int netdisc_sim_open_transport(struct netdisc_sim *sim, uint64_t guid, unsigned port,
			       struct madfsm_transport **ret, struct madfsm_error *error)
{
	const struct sim_port *chosen = NULL;
	int r = sim_choose_port(sim, guid, port, &chosen, error);

	if (chosen)
		*ret = open_port(sim, chosen);
	return r;
}

int netdisc_sim_open(struct netdisc_sim *sim, uint64_t guid, unsigned port, struct madfsm_engine **ret,
		     struct madfsm_error *error)
{
	struct madfsm_transport *transport = NULL;
	int r = netdisc_sim_open_transport(sim, guid, port, &transport, error);

	if (r < 0)
		return r;
	r = madfsm_engine_new(transport, ret);
	return r < 0 ? madfsm_error_set(error, r, "cannot make an engine: %s", g_strerror(-r)) : 0;
}
