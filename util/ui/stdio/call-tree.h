/* SPDX-License-Identifier: GPL-2.0 */
/* Call trees as text. */
#pragma once

#include "util/hist/call-tree.h"

/* Builds an entry's tree in `tree`, which serves as scratch memory, and prints it in the profile's style. */
void call_tree__print(struct call_tree *tree, const struct hists *hists, const struct hist_entry *entry,
		      struct outbuf *out);
