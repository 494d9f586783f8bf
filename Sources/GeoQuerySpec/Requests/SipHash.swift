/// SipHash-2-4, the keyed hash of Aumasson and Bernstein. Swift's own `Hasher` takes no key.
struct SipHash {
  let key: (UInt64, UInt64)

  func hash(of bytes: [UInt8]) -> UInt64 {
    var (a, b) = (key.0 ^ 0x736f_6d65_7073_6575, key.1 ^ 0x646f_7261_6e64_6f6d)
    var (c, d) = (key.0 ^ 0x6c79_6765_6e65_7261, key.1 ^ 0x7465_6462_7974_6573)
    func mix(times: Int) {
      func rotated(_ word: UInt64, _ count: UInt64) -> UInt64 { word << count | word >> (64 - count) }
      for _ in 0..<times {
        (a, c) = (a &+ b, c &+ d)
        (b, d, a) = (rotated(b, 13) ^ a, rotated(d, 16) ^ c, rotated(a, 32))
        (c, a) = (c &+ b, a &+ d)
        (b, d, c) = (rotated(b, 17) ^ c, rotated(d, 21) ^ a, rotated(c, 32))
      }
    }
    let padded =
      bytes + repeatElement(0, count: 7 - bytes.count % 8) + [UInt8(truncatingIfNeeded: bytes.count)]
    for start in stride(from: 0, to: padded.count, by: 8) {
      let word = padded[start..<start + 8].reversed().reduce(0) { $0 << 8 | UInt64($1) }
      d ^= word
      mix(times: 2)
      a ^= word
    }
    c ^= 0xFF
    mix(times: 4)
    return a ^ b ^ c ^ d
  }
}
