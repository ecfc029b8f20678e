/// Readers for the values of options. Each stores into `target` and returns NULL, or else returns
/// what it expected.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

typedef const char *argument_reader(const char *argument, void *target);

argument_reader read_flag;      ///< bool
argument_reader read_string;    ///< const char *
argument_reader read_distance;  ///< double, from 0
argument_reader read_seconds;   ///< double
argument_reader read_whole;     ///< uint32_t, from 0
argument_reader read_count;     ///< uint32_t, from 1
argument_reader read_threads;   ///< uint32_t
argument_reader read_pixels;    ///< uint32_t
argument_reader read_structure; ///< uint32_t
argument_reader read_axes;      ///< uint32_t[2]
argument_reader read_sizes;     ///< numbers
argument_reader read_counts;    ///< numbers
argument_reader read_position;  ///< numbers
argument_reader read_bounds;    ///< numbers
argument_reader read_columns;   ///< table_format
argument_reader read_separator; ///< char
argument_reader read_decimal;   ///< decimal_mark
argument_reader read_comments;  ///< comments

#endif
