// Which table decodes which byte of a teletext packet.

#define PACKET_BYTES 42

enum { HAMMING, FULL, PARITY, TABLES, NO_TABLE = TABLES };

// The plain schedule is one pass. The schedule by row reads the address, and then the rest as the address directs.
enum { PLAIN_PASS, ADDRESS_PASS, ROW_PASS };

constant uchar code_words[16] = {0x15, 0x02, 0x49, 0x5e, 0x64, 0x73, 0x38, 0x2f,
                                 0xd0, 0xc7, 0x8c, 0x9b, 0xa1, 0xb6, 0xfd, 0xea};

// The four bits that a Hamming 8/4 code word stands for, or 16 for any other byte.
uint nibble(uchar byte) {
  uint value = 0;
  while (value < 16 && code_words[value] != byte) ++value;
  return value;
}

// The magazine in the low three bits and the row above them. An address that is not two code words gets row 31, whose
// bytes are taken as they come.
uint address_of(uint pass, global const uchar* packet) {
  if (pass != ROW_PASS) return 0;
  const uint low = nibble(packet[0]);
  const uint high = nibble(packet[1]);
  return low < 16 && high < 16 ? low + 16 * high : 255;
}

uint table_for(uint pass, uint address, global const uchar* packet, uint byte) {
  // The plain schedule also matches byte 2 against the hamming table, but then overwrites the result.
  if (pass == PLAIN_PASS) return byte < 2 ? HAMMING : PARITY;
  if (pass == ADDRESS_PASS) return byte < 3 ? HAMMING : NO_TABLE;

  const uint row = address / 8;
  if (row >= 1 && row <= 25) return byte < 2 ? NO_TABLE : PARITY;
  if (byte < 3) return NO_TABLE;
  if (row == 0) return byte < 10 ? HAMMING : PARITY;
  if (row == 27 && nibble(packet[2]) < 4) return byte < 40 ? HAMMING : FULL;
  if (row == 30 && address % 8 == 0) {
    if (byte >= 22) return PARITY;
    return byte < 9 || nibble(packet[2]) / 2 == 1 ? HAMMING : FULL;
  }
  return FULL;
}
