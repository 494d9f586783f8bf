extension UInt64 {
  /// A hash in which each bit depends on every input bit.
  @inline(__always)
  var mixed: UInt64 {
    var bits = (self ^ self >> 32) &* 0xD6E8_FEB8_6659_FD93
    bits = (bits ^ bits >> 32) &* 0x9E37_79B9_7F4A_7C15
    return bits ^ bits >> 32
  }
}
