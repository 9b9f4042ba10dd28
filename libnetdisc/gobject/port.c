/* SPDX-License-Identifier: BSD-2-Clause */
/* Ports. */
#include "private.h"

#include <netdisc/link.h>
#include <netdisc/names.h>

static void clear_port(NdgPort *self)
{
	ndg_fabric_unref(self->owner);
}

NDG_DEFINE_BOX(NdgPort, ndg_port, clear_port)

NdgPort *ndg_port_wrap(NdgFabric *owner, const struct netdisc_port *port)
{
	return port ? NDG_BOX(NdgPort, ndg_fabric_ref(owner), port) : NULL;
}

NdgNode *ndg_port_get_node(NdgPort *self)
{
	return ndg_node_wrap(self->owner, netdisc_port_get_node(self->port));
}

guint ndg_port_get_number(NdgPort *self)
{
	return netdisc_port_get_number(self->port);
}

char *ndg_port_describe(NdgPort *self)
{
	return netdisc_port_describe(self->port);
}

int ndg_port_get_lid(NdgPort *self)
{
	return netdisc_port_get_lid(self->port);
}

int ndg_port_get_lmc(NdgPort *self)
{
	return netdisc_port_get_lmc(self->port);
}

const char *ndg_port_get_link_status(NdgPort *self)
{
	return netdisc_link_get_name(netdisc_port_get_link(self->port));
}

int ndg_port_get_width(NdgPort *self)
{
	return netdisc_link_get_width(self->port);
}

const char *ndg_port_get_speed(NdgPort *self)
{
	const int speed = netdisc_link_get_speed(self->port);

	return speed < 0 ? NULL : netdisc_speed_get_name(speed);
}

gboolean ndg_port_get_guid(NdgPort *self, guint64 *guid)
{
	*guid = 0;
	return netdisc_port_get_guid(self->port, guid) >= 0;
}

NdgPort *ndg_port_get_peer(NdgPort *self)
{
	return ndg_port_wrap(self->owner, netdisc_port_get_peer(self->port));
}

char *ndg_port_get_label(NdgPort *self)
{
	char label[NETDISC_LABEL_TEXT_SIZE];

	return g_strdup(netdisc_port_format_label(self->port, label));
}

const char *ndg_port_get_state(NdgPort *self)
{
	return netdisc_port_state_get_name(netdisc_port_get_state(self->port));
}

const char *ndg_port_get_physical_state(NdgPort *self)
{
	return netdisc_physical_state_get_name(netdisc_port_get_physical_state(self->port));
}

GVariant *ndg_port_get_counters(NdgPort *self)
{
	const uint64_t guid = netdisc_node_get_guid(netdisc_port_get_node(self->port));
	const struct netdisc_port_counters *counters =
		netdisc_counters_find(self->owner->counters, guid, netdisc_port_get_number(self->port));
	GVariantBuilder builder;

	if (!counters)
		return NULL;
	g_variant_builder_init(&builder, G_VARIANT_TYPE("a{st}"));
	for (unsigned i = 0; netdisc_counter_get_name(i); i++)
		if (counters->known >> i & 1)
			g_variant_builder_add(&builder, "{st}", netdisc_counter_get_name(i),
					      counters->values[i]);
	return g_variant_ref_sink(g_variant_builder_end(&builder));
}
