/* SPDX-License-Identifier: BSD-2-Clause */
/* Decodes the details of a Notice. Private to libmadfsm. */
#pragma once

#include <madfsm/notice.h>

struct madfsm_trap notice_decode(const struct madfsm_notice *notice);
