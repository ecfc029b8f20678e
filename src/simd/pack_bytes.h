// For back ends with a shuffle of 16 bytes: for each mask of four 32-bit words, the numbers of the
// bytes that bring the chosen words to the front. A word is left out, or put before those after it.

#define WORD_BYTES(word) (0x03020100u + 0x04040404u * (word))
// clang-format off
#define BYTES_1(a, b, c) {a, b, c, 0}, {WORD_BYTES(0), a, b, c}
#define BYTES_2(a, b) BYTES_1(a, b, 0), BYTES_1(WORD_BYTES(1), a, b)
#define BYTES_3(a) BYTES_2(a, 0), BYTES_2(WORD_BYTES(2), a)
// clang-format on

static const uint32_t pack_bytes[16][4] = {BYTES_3(0), BYTES_3(WORD_BYTES(3))};
