/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf_db_export_mode: a script gets the recording as the rows of tables, through handlers such as
 * sample_table. Each row has an id, counted from 1, and comes before the first row that refers to it.
 */
#pragma once

#include "util/scripting/call-stack.h"
#include "util/scripting/python.h"

struct database;

struct database *database__new(struct interpreter *python, bool exports_callchains, bool exports_calls)
	__must_check;
void database__delete(struct database *db);

struct error *database__begin(struct database *db) __must_check;
struct error *database__end(struct database *db) __must_check;

/* These look at the machine's threads, so the tool must not lag. */
struct error *database__note_comm(struct database *db, const struct record *rec, const struct sample *id)
	__must_check;
struct error *database__note_fork(struct database *db, const struct record *rec, const struct sample *id)
	__must_check;
struct error *database__add_sample(struct database *db, const struct resolved_sample *resolved) __must_check;
struct error *database__add_switch(struct database *db, const struct switch_record *change,
				   const struct sample *id) __must_check;
