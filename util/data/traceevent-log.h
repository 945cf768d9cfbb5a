/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

/* Keeps libtraceevent from printing what it cannot parse. perf reports that itself. */
void libtraceevent__silence(void);
