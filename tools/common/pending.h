/* SPDX-License-Identifier: BSD-2-Clause */
/* Lets the tools link while parts of the libraries are only declared. */
#pragma once
#pragma weak madfsm_engine_dispatch
#pragma weak madfsm_engine_free
#pragma weak madfsm_engine_get_failure
#pragma weak madfsm_engine_get_fds
#pragma weak madfsm_engine_get_port
#pragma weak madfsm_engine_get_timeout_ms
#pragma weak madfsm_engine_set_option
#pragma weak madfsm_umad_list
#pragma weak madfsm_umad_open
#pragma weak netdisc_fabric_load
#pragma weak netdisc_fabric_save
#pragma weak netdisc_format_get_name
#pragma weak netdisc_names_apply
#pragma weak netdisc_names_free
#pragma weak netdisc_names_load
#pragma weak netdisc_scan_start
#pragma weak netdisc_sim_apply
#pragma weak netdisc_sim_free
#pragma weak netdisc_sim_get_fabric
#pragma weak netdisc_sim_load
#pragma weak netdisc_sim_new
#pragma weak netdisc_sim_open
