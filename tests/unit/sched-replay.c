// SPDX-License-Identifier: GPL-2.0
/* The task model's promises, the plan of a replay, and its playing. */
#include "tests/unit/sched-fake.h"
#include "util/sched/player.h"
#include "util/sched/simulator.h"

#define NR_CPUS 4

struct planned {
	struct session_config config;
	struct session *session;
	struct sched_model model;
	struct plan plan;
};

static void planned__open(struct planned *planned, struct fake_sched *sched)
{
	*planned = (struct planned){ .config.input = "sched.data" };
	fake__write(&sched->fake, planned->config.input);
	CHECK_OK(session__open(&planned->config, NULL, &planned->session));
	CHECK_OK(sched_model__init(&planned->model, planned->session));
}

static void planned__init(struct planned *planned, struct fake_sched *sched, const struct plan_choice *choice)
{
	planned__open(planned, sched);
	CHECK_OK(plan__init(&planned->plan, &planned->model, choice));
}

static void planned__exit(struct planned *planned)
{
	plan__exit(&planned->plan);
	sched_model__exit(&planned->model);
	session__put(planned->session);
}

/* As "name@start: step...", in microseconds. A step follows the CPU time at which it is taken. */
static void check_plan(const struct plan *plan, const char *expected)
{
	struct outbuf text __outbuf = {};

	vec__for_each(task, &plan->tasks) {
		outbuf__printf(&text, "%s@%s%" PRIu64 ":", task->task->comm, task->start_handoff ? "#" : "",
			       task->start_handoff ?: task->start / NSEC_PER_USEC);
		vec__for_each(step, &task->steps) {
			outbuf__printf(&text, " %" PRIu64, step->cpu_time / NSEC_PER_USEC);
			if (step->kind == STEP_SLEEP)
				outbuf__printf(&text, " sleep%" PRIu64, step->duration / NSEC_PER_USEC);
			else
				outbuf__printf(&text, " %s#%u", step->kind == STEP_WAKE ? "wake" : "wait",
					       step->handoff);
		}
		outbuf__printf(&text, " %" PRIu64 "\n", task->cpu_time / NSEC_PER_USEC);
	}
	CHECK_STR(outbuf__str(&text), expected);
}

/* 10 forks 20, which preempts it, is woken by a timer that interrupts 10, and then wakes 10. */
static void fake_sched__init_handoffs(struct fake_sched *sched)
{
	fake_sched__init(sched, KERNEL_NEW);
	fake_sched__switch(sched, 0, 0, 'R', 10);
	fake_sched__fork(sched, 1000, 0, 20);
	fake_sched__charge(sched, 1100, 0, 1100);
	fake_sched__switch(sched, 1100, 0, '+', 20);
	fake_sched__charge(sched, 1400, 0, 300);
	fake_sched__switch(sched, 1400, 0, 'S', 10);
	fake_sched__wake(sched, 3400, 0, 20, 0, true);
	fake_sched__charge(sched, 3500, 0, 2100);
	fake_sched__switch(sched, 3500, 0, 'S', 20);
	fake_sched__wake(sched, 4000, 0, 10, 0, false);
	fake_sched__charge(sched, 4200, 0, 700);
	fake_sched__switch(sched, 4200, 0, 'Z', 10);
	fake_sched__charge(sched, 5000, 0, 800);
	fake_sched__switch(sched, 5000, 0, 'S', 0);
}

TEST(sched_plan, "sched: a plan has handoffs for wakeups by tasks, sleeps for the rest, and no preemption")
{
	struct planned all __cleanup(planned__exit) = {}, one __cleanup(planned__exit) = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_handoffs(&sched);
	planned__init(&all, &sched, &(struct plan_choice){});
	check_plan(&all.plan, "t10@0: 1000 wake#2 3200 wait#1 4000\nt20@#2: 300 sleep2000 800 wake#1 1000\n");
	CHECK_EQ(all.plan.recorded.wall_time, 5 * NSEC_PER_MSEC);
	CHECK_EQ(all.plan.recorded.wakeups.nr, 3);
	CHECK_EQ(all.plan.recorded.wakeups.worst, 200 * NSEC_PER_USEC);
	CHECK_EQ(all.plan.nr_bridged, 0);

	planned__init(&one, &sched, &(struct plan_choice){ .comms = { (char *[]){ (char *)"t10" }, 1, 1 } });
	check_plan(&one.plan, "t10@0: 3200 sleep500 4000\n");
}

TEST(sched_plan_gaps, "sched: a wakeup that overtakes its sleep is a handoff, and a missing one is bridged")
{
	struct planned planned __cleanup(planned__exit) = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init(&sched, KERNEL_NEW);
	fake_sched__switch(&sched, 0, 0, 'R', 10);
	fake_sched__switch(&sched, 0, 1, 'R', 20);
	fake_sched__wake(&sched, 99, 1, 10, 0, false);
	fake_sched__switch(&sched, 100, 0, 'S', 0);
	fake_sched__switch(&sched, 110, 0, 'R', 10);
	fake_sched__charge(&sched, 200, 1, 200);
	fake_sched__switch(&sched, 200, 1, 'S', 0);
	fake_sched__switch(&sched, 900, 1, 'R', 20);

	planned__init(&planned, &sched, &(struct plan_choice){});
	check_plan(&planned.plan, "t10@0: 0 wait#1 0\nt20@0: 99 wake#1 200 sleep700 200\n");
	CHECK_EQ(planned.plan.nr_bridged, 1);
}

static void plan__play(const struct plan *plan, u32 nr_rounds)
{
	struct player *player __cleanup(player__deletep) = NULL;
	struct calibration calibration;
	struct run_figures figures;

	CHECK_OK(player__new(plan, &calibration, &player));
	CHECK_OK(player__start_threads(player));
	for (u32 round = 0; round < nr_rounds; round++)
		CHECK_EQ(player__play(player, &figures), 0);

	/* A hypervisor can take slivers of time that a spinning thread does not notice. */
	vec__for_each(task, &plan->tasks)
		CHECK(player__totals(player, task - plan->tasks.at).cpu_time >=
		      task->cpu_time * nr_rounds * 9 / 10);
}

TEST(sched_thousands, "sched: a replay of thousands of tasks uses the CPU time of each")
{
	struct planned planned __cleanup(planned__exit) = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init(&sched, KERNEL_NEW);
	fake_sched__switch(&sched, 0, 0, 'R', 100);
	for (s32 i = 1; i < 2000; i++) {
		fake_sched__charge(&sched, i * 50ULL, 0, 50);
		fake_sched__fork(&sched, i * 50ULL, 0, 100 + i);
		fake_sched__switch(&sched, i * 50ULL, 0, 'Z', 100 + i);
	}
	planned__init(&planned, &sched, &(struct plan_choice){});
	CHECK_EQ(planned.plan.tasks.nr, 2000);
	CHECK_EQ(planned.plan.nr_handoffs, 1999);
	plan__play(&planned.plan, 1);
}

/* Events that contradict each other in every way. */
static void fake_sched__init_nonsense(struct fake_sched *sched)
{
	fake_sched__init(sched, test__random(2));
	for (u64 usec = 0; usec < 3000; usec += test__random(6)) {
		s32 cpu = (s32)test__random(NR_CPUS), other_cpu = (s32)test__random(NR_CPUS);
		s32 tid = (s32)test__random(12);
		u64 choice = test__random(52);

		if (choice < 16)
			fake_sched__switch(sched, usec, cpu, "R+SSSSSDIZ"[test__random(10)], tid);
		else if (choice < 28)
			fake_sched__wake(sched, usec, cpu, tid, other_cpu, !test__random(4));
		else if (choice < 34)
			fake_sched__charge(sched, usec, cpu, test__random(20));
		else if (choice < 36)
			fake_sched__migrate(sched, usec, cpu, tid, cpu, other_cpu);
		else if (choice == 36)
			fake_sched__fork(sched, usec, cpu, tid);
		else if (choice >= 40)
			fake_sched__call(sched, usec, cpu,
					 (struct sched_call){ (u64[]){ 0, 1, 61, 202, 203 }[test__random(5)],
							      test__random(4),
							      { test__random(2), test__random(2), INT32_MAX },
							      tid });
		else if (choice == 37)
			fake_sched__lose(sched, usec, cpu, 1);
		else
			sched->current[cpu] = tid;
	}
}

struct auditor {
	struct sched_consumer consumer;
	u64_vec task_ends, cpu_ends;
};

static void auditor__on_interval(struct sched_consumer *consumer, const struct sched_interval *interval)
{
	struct auditor *auditor = container_of(consumer, struct auditor, consumer);
	u64 *task_end = vec__slot(&auditor->task_ends, interval->task->index);

	CHECK(FAKE_EPOCH <= interval->start && interval->start <= interval->end);
	CHECK(interval->end <= FAKE_EPOCH + 3 * NSEC_PER_MSEC);
	CHECK(!*task_end || *task_end == interval->start);
	*task_end = interval->end;
	if (interval->phase == SCHED_RUNNING) {
		u64 *cpu_end = vec__slot(&auditor->cpu_ends, interval->cpu);

		CHECK(*cpu_end <= interval->start);
		*cpu_end = interval->end;
	}
}

TEST(sched_nonsense_model, "sched: whatever the events, a task's intervals adjoin and a CPU's do not overlap")
{
	for (int i = 0; i < 20; i++) {
		struct auditor auditor = { .consumer.interval = auditor__on_interval };
		struct planned planned __cleanup(planned__exit) = {};
		struct sched_output output __sched_output = {};
		struct fake_sched sched __fake_sched;

		fake_sched__init_nonsense(&sched);
		planned__open(&planned, &sched);
		CHECK_OK(sched_model__run(&planned.model, &auditor.consumer));
		CHECK_EQ(auditor.cpu_ends.nr, NR_CPUS);
		vec__exit(&auditor.task_ends);
		vec__exit(&auditor.cpu_ends);

		CHECK_HAS(fake_sched__run(&sched, "timehist -SwMVn", &output), "Idle stats");
		CHECK_HAS(fake_sched__run(&sched, "latency -H", &output), "TOTAL");
		CHECK_HAS(fake_sched__run(&sched, "map", &output), "secs");
	}
}

static void plan__check_simulation(const struct plan *plan, u32 nr_cpus)
{
	struct task_figures *tasks __free = xcalloc(plan->tasks.nr, sizeof(*tasks));
	struct run_figures figures;

	plan__simulate(plan, nr_cpus, &figures, tasks);
	CHECK(figures.wall_time * nr_cpus >= plan->recorded.cpu_time);
	for (size_t i = 0; i < plan->tasks.nr; i++) {
		CHECK_EQ(tasks[i].cpu_time, plan->tasks.at[i].cpu_time);
		CHECK(tasks[i].end && tasks[i].end >= tasks[i].cpu_time + tasks[i].wait_time);
	}
}

TEST(sched_nonsense_replay, "sched: whatever the events, a replay and a simulation come to their end")
{
	for (int i = 0; i < 8; i++) {
		struct planned planned __cleanup(planned__exit) = {};
		struct fake_sched sched __fake_sched;

		fake_sched__init_nonsense(&sched);
		planned__init(&planned, &sched, &(struct plan_choice){});
		CHECK(planned.plan.nr_bridged && planned.plan.nr_handoffs);
		plan__play(&planned.plan, 2);
		plan__check_simulation(&planned.plan, 1 + i);
	}
}
