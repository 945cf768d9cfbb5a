/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The event syntax:
 *
 *	list	= item { "," item }
 *	item	= event | [ NAME ] "{" event { "," event } "}" [ ":" MODIFIERS ]
 *	event	= source [ "/" [ term { "," term } ] "/" ] [ [ ":" ] MODIFIERS ] | probe
 *	source	= EVENT | PMU | SYSTEM ":" TRACEPOINT | "mem:" ADDRESS [ "/" LENGTH ] [ ":" ACCESS ]
 *	probe	= "uprobe:" OBJECT ":" DEFINITION | "kprobe:" DEFINITION | "sdt_" PROVIDER ":" MARKER
 *	term	= NAME [ "=" VALUE ]
 *
 * parse.c knows the grammar, lookup.c what names mean, and qualifiers.c the modifiers and terms.
 */
#pragma once

#include "util/event/evlist.h"

/* How much of the text is a probe, up to a comma or a brace outside its brackets; 0 for any other event. */
size_t event_text__probe_length(const char *text);

/* Appends the events. An error shows the column at fault, and may leave some of them in the list. */
struct error *evlist__parse(struct evlist *evlist, const char *text) __must_check;

/* For an OPT_CALLBACK() whose field is an evlist. */
option_parser option__events;
