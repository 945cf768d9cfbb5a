/* SPDX-License-Identifier: GPL-2.0 */
/* Which events share a table, and how its title names them. */
#pragma once

#include "util/ui/table.h"

struct event_span {
	u32 first, nr;
};

typedef VEC(struct event_span) event_span_vec;

/* With `group` on, all the events share one table, unless some of them were grouped. */
void profile__list_tables(const struct profile *profile, enum tristate group, event_span_vec *tables);

/* Of all its events. */
struct counts table__sum(const struct table *table);

/* "Samples: 4K of event 'cycles'" */
void table__print_samples(const struct table *table, struct outbuf *out);
