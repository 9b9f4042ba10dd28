/* SPDX-License-Identifier: BSD-2-Clause */
/* Lets the tools link while parts of the libraries are only declared. */
#pragma once
#pragma weak netdisc_scan_start
