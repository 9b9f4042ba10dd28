/* SPDX-License-Identifier: BSD-2-Clause */
/* The mock libibumad's open ports. Its results, and what it leaves in errno, are the real one's. */
#include "host.h"

#include <sys/eventfd.h>
#include <unistd.h>

enum { MOST_FDS = 1024, SA_LIMIT = 16, OTHER_LIMIT = 128, BRIEF_MS = 250 };

static struct file {
	struct host_port *port;
	GQueue messages;
	struct {
		int mgmt_class;
		long served;
		GArray *waiting_until_us;
	} agents[UMAD_CA_MAX_AGENTS];
	int n_agents;
} files[MOST_FDS];

static int fail(int cause, int result)
{
	errno = cause;
	return result;
}

int umad_open_port(const char *ca_name, int portnum)
{
	struct host_port *port = host_find(ca_name, portnum);

	if (host.no_module)
		return fail(ENOENT, -EOPNOTSUPP);
	if (!port)
		return -EINVAL;
	if (port->open_errno)
		return fail(port->open_errno, -EIO);

	int fd = eventfd(0, EFD_SEMAPHORE | EFD_NONBLOCK);
	g_assert_true(fd >= 0 && fd < MOST_FDS);
	files[fd] = (struct file){ port };
	host.open_files++;
	return fd;
}

int umad_close_port(int portid)
{
	struct file *file = &files[portid];

	g_assert_nonnull(g_steal_pointer(&file->port));
	g_queue_clear_full(&file->messages, g_free);
	for (int i = 0; i < file->n_agents; i++)
		g_array_unref(file->agents[i].waiting_until_us);
	host.open_files--;
	return close(portid);
}

int umad_get_fd(int portid)
{
	return portid;
}

size_t umad_size(void)
{
	return sizeof(struct ib_user_mad);
}

void *umad_get_mad(void *umad)
{
	return (uint8_t *)umad + umad_size();
}

int umad_status(void *umad)
{
	return (int)((struct ib_user_mad *)umad)->status;
}

int umad_register(int portid, int mgmt_class, int mgmt_version G_GNUC_UNUSED, uint8_t rmpp_version,
		  long method_mask[16 / sizeof(long)])
{
	struct file *file = &files[portid];
	bool smp = mgmt_class == MADFSM_CLASS_SMP || mgmt_class == MADFSM_CLASS_SMP_DIRECTED;

	if (host.removed)
		return fail(EPIPE, -EPERM);
	if (smp ? file->port->no_qp0 : file->port->smi_only)
		return fail(EPROTONOSUPPORT, -EPERM);
	if (file->n_agents == UMAD_CA_MAX_AGENTS)
		return fail(ENOMEM, -EPERM);
	if (smp || mgmt_class == MADFSM_CLASS_PERF || mgmt_class == MADFSM_CLASS_SA)
		g_assert_cmpuint(rmpp_version, ==, mgmt_class == MADFSM_CLASS_SA);
	for (int i = 0; i < file->n_agents; i++)
		if (file->agents[i].mgmt_class == mgmt_class && file->agents[i].served & method_mask[0])
			return fail(EINVAL, -EPERM);
	file->agents[file->n_agents].mgmt_class = mgmt_class;
	file->agents[file->n_agents].served = method_mask[0];
	file->agents[file->n_agents].waiting_until_us = g_array_new(false, false, sizeof(int64_t));
	host.registrations++;
	return file->n_agents++;
}

int umad_register_oui(int portid, int mgmt_class, uint8_t rmpp_version, uint8_t oui[3] G_GNUC_UNUSED,
		      long method_mask[16 / sizeof(long)])
{
	return umad_register(portid, mgmt_class, 1, rmpp_version, method_mask);
}

int umad_register2(int port_fd, struct umad_reg_attr *attr, uint32_t *agent_id)
{
	long methods[16 / sizeof(long)] = { (long)attr->method_mask[0] };
	int id = umad_register(port_fd, attr->mgmt_class, attr->mgmt_class_version, attr->rmpp_version,
			       methods);

	*agent_id = id;
	return id < 0 ? errno : 0;
}

static void answer(int portid, int agentid, const struct ib_user_mad *request)
{
	size_t size = host.answer_size ?: MADFSM_MAD_SIZE;
	struct ib_user_mad *message = g_malloc(umad_size() + size);
	uint8_t *bytes = umad_get_mad(message);
	struct madfsm_mad_header *header = (void *)bytes;

	memcpy(message, request, umad_size() + MADFSM_MAD_SIZE);
	message->agent_id = agentid;
	message->length = (uint32_t)(umad_size() + size);
	for (size_t i = MADFSM_MAD_SIZE; i < size; i++)
		bytes[i] = (uint8_t)i;
	madfsm_mad_header_set_response(header, true);
	madfsm_mad_header_set_transaction_id(header, madfsm_mad_header_get_transaction_id(header) |
							     (uint64_t)(agentid + 1) << 32);
	g_queue_push_tail(&files[portid].messages, message);
	eventfd_write(portid, 1);
}

static bool is_refused(struct host_port *port, struct ib_user_mad *umad)
{
	const struct madfsm_dr_smp *smp = umad_get_mad(umad);

	if (host.refusals) {
		host.refusals--;
		return true;
	}
	if (port->grh_required && !umad->addr.grh_present)
		return true;
	if (madfsm_mad_header_get_mgmt_class(madfsm_dr_smp_get_header(smp)) != MADFSM_CLASS_SMP_DIRECTED)
		return false;
	if (port->m_key && port->m_key != madfsm_dr_smp_get_m_key(smp)) {
		port->m_key_violations++;
		return true;
	}
	if (!madfsm_dr_smp_get_hop_count(smp))
		return port->refuses_smps;
	return madfsm_dr_smp_get_initial_path(smp)[1] != (port->number ?: 1);
}

int umad_send(int portid, int agentid, void *umad, int length G_GNUC_UNUSED, int timeout_ms,
	      int retries G_GNUC_UNUSED)
{
	struct file *file = &files[portid];
	const struct madfsm_dr_smp *smp = umad_get_mad(umad);
	uint8_t mgmt_class = madfsm_mad_header_get_mgmt_class(madfsm_dr_smp_get_header(smp));
	int64_t now_us = g_get_monotonic_time(), until_us = now_us + timeout_ms * G_TIME_SPAN_MILLISECOND;
	unsigned waiting = 0;

	if (host.removed)
		return fail(EIO, -EIO);
	g_assert_cmpint(agentid, <, file->n_agents);
	g_assert_cmpint(file->agents[agentid].mgmt_class, ==, mgmt_class);
	if (is_refused(file->port, umad))
		return fail(EINVAL, -EIO);
	file->port->sends++;
	file->port->last_address = ((struct ib_user_mad *)umad)->addr;
	host.brief_sends += timeout_ms <= BRIEF_MS;

	GArray *until = file->agents[agentid].waiting_until_us;
	for (unsigned i = 0; i < until->len; i++)
		waiting += g_array_index(until, int64_t, i) > now_us;
	if (waiting >= (mgmt_class == MADFSM_CLASS_SA ? SA_LIMIT : OTHER_LIMIT))
		host.held_back++;
	else if (host.silent)
		g_array_append_val(until, until_us);
	else if (timeout_ms)
		answer(portid, agentid, umad);
	return 0;
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
	GQueue *messages = &files[portid].messages;
	struct ib_user_mad *message = g_queue_peek_head(messages);
	size_t room = umad_size() + *length;
	eventfd_t count;

	g_assert_cmpint(timeout_ms, ==, 0);
	*length = -1;
	if (host.removed)
		return fail(EIO, -EIO);
	if (!message)
		return fail(EAGAIN, -EAGAIN);
	*length = (int)(message->length - umad_size());
	if (message->length > room) {
		memcpy(umad, message, umad_size() + MADFSM_MAD_SIZE);
		return fail(ENOSPC, -ENOSPC);
	}
	memcpy(umad, message, message->length);
	g_free(g_queue_pop_head(messages));
	eventfd_read(portid, &count);
	return (int)((struct ib_user_mad *)umad)->agent_id;
}
