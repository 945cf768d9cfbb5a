/* SPDX-License-Identifier: GPL-2.0 */
/* The types that a system call's arguments can have, by the file that defines them. */
#pragma once

struct arg_type;

/* bytes.c */
extern const struct arg_type arg_path, arg_string, arg_strings, arg_environment, arg_string_out, arg_link_out,
	arg_buffer_in, arg_buffer_out, arg_random_bytes, arg_iovecs_in, arg_iovecs_out;

/* commands.c */
extern const struct arg_type arg_fcntl_argument, arg_ioctl_argument, arg_prctl_argument, arg_prctl_further,
	arg_futex_operation, arg_futex_value, arg_futex_timeout, arg_futex_second, arg_futex_third;

/* files.c */
extern const struct arg_type arg_stat, arg_statx, arg_statfs, arg_open_how, arg_int_out, arg_fd_pair,
	arg_offset_pointer, arg_pollfds, arg_fd_set, arg_epoll_event, arg_epoll_events;

/* messages.c */
extern const struct arg_type arg_message_in, arg_message_out, arg_messages_in, arg_messages_out;

/* names-files.c */
extern const struct arg_type arg_at_flags, arg_access_flags, arg_unlink_flags, arg_rename_flags, arg_rw_flags,
	arg_whence, arg_statx_mask, arg_resolve_flags, arg_fcntl_command, arg_fd_flags, arg_seals,
	arg_lock_type, arg_flock_operation, arg_close_range_flags, arg_fallocate_mode, arg_file_advice,
	arg_sync_range_flags, arg_splice_flags, arg_xattr_flags, arg_memfd_flags, arg_new_fd_flags,
	arg_eventfd_flags, arg_inotify_mask, arg_poll_events, arg_epoll_flags, arg_epoll_operation,
	arg_mount_flags, arg_umount_flags, arg_mount_attributes, arg_move_mount_flags, arg_fsconfig_command,
	arg_io_uring_flags, arg_io_uring_setup_flags, arg_io_uring_features, arg_file_system;

/* names-ioctl.c */
extern const struct arg_type arg_ioctl_request;

/* names-network.c */
extern const struct arg_type arg_family, arg_ip_protocol, arg_netlink_protocol, arg_message_flags,
	arg_shutdown_how, arg_socket_level, arg_socket_option, arg_ip_option, arg_ipv6_option, arg_tcp_option,
	arg_udp_option;

/* names-tasks.c */
extern const struct arg_type arg_signal, arg_mask_action, arg_action_flags, arg_clone_bits, arg_wait_options,
	arg_wait_target, arg_resource, arg_usage_target, arg_priority_target, arg_scheduler, arg_prctl_option,
	arg_arch_prctl_option, arg_ptrace_request, arg_seccomp_operation, arg_seccomp_flags,
	arg_membarrier_command, arg_bpf_command, arg_perf_flags, arg_random_flags, arg_remap_flags,
	arg_msync_flags, arg_mlockall_flags, arg_memory_advice, arg_clock, arg_timer_flags,
	arg_interval_timer;

/* numbers.c */
extern const struct arg_type arg_int, arg_pid, arg_id, arg_int_or_zero, arg_unsigned, arg_unsigned_or_zero,
	arg_hex, arg_long, arg_offset, arg_size, arg_count, arg_wide_hex, arg_pointer, arg_remap_address,
	arg_bpf_common, arg_bpf_common_size, arg_raw, arg_split_offset, arg_upper_half, arg_fd, arg_dirfd,
	arg_closed_fd, arg_mapped_fd, arg_mapped_offset, arg_access_mode, arg_mode, arg_creation_mode,
	arg_open_flags, arg_pipe_flags, arg_protection, arg_map_flags, arg_clone_flags;

/* sockets.c */
extern const struct arg_type arg_socket_type, arg_protocol, arg_sockaddr_in, arg_sockaddr_out,
	arg_sockaddr_length, arg_option_name, arg_option_in, arg_option_out;

/* signals.c */
extern const struct arg_type arg_sigset, arg_sigset_out, arg_sigaction_in, arg_sigaction_out, arg_siginfo,
	arg_siginfo_out, arg_signal_stack, arg_signal_stack_out, arg_wait_status;

/* system.c */
extern const struct arg_type arg_capability_header, arg_capabilities, arg_capabilities_out, arg_groups,
	arg_groups_out, arg_sysinfo, arg_io_uring_params;

/* tasks.c */
extern const struct arg_type arg_timespec, arg_timespec_out, arg_timespec64, arg_timespec64_out, arg_timeval,
	arg_timeval_out, arg_itimerspec, arg_itimerspec_out, arg_file_times, arg_time_left, arg_clone_args,
	arg_rlimit_in, arg_rlimit_out, arg_rlimit64_in, arg_rlimit64_out, arg_utsname, arg_itimerval,
	arg_itimerval_out, arg_timeval_pair, arg_rusage, arg_child_rusage, arg_cpu_set, arg_cpu_set_out,
	arg_sched_param;
