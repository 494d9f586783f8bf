/// Seeded choices (SplitMix64) that stay the same on every platform and in every version of Swift.
final class SeededRandom {
  private var state: UInt64

  init(seed: UInt64) {
    state = seed
    // Otherwise seeds a step apart would give one sequence, shifted.
    state = next()
  }

  private func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    let mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    let again = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
    return again ^ again >> 31
  }

  /// From 0 up to, but not including, `bound`.
  func below(_ bound: Int) -> Int { Int(next() % UInt64(bound)) }

  func int(_ range: ClosedRange<Int>) -> Int { range.lowerBound + below(range.count) }

  func double(_ range: ClosedRange<Double>) -> Double {
    range.lowerBound + Double(next() >> 11) * 0x1p-53 * (range.upperBound - range.lowerBound)
  }

  func percent(_ chance: Int) -> Bool { below(100) < chance }

  func pick<Item>(_ items: [Item]) -> Item { items[below(items.count)] }

  func some<Item>(_ count: ClosedRange<Int>, _ make: () -> Item) -> [Item] {
    (0..<int(count)).map { _ in make() }
  }

  /// Different items, in any order.
  func sample<Item>(_ count: ClosedRange<Int>, of items: [Item]) -> [Item] {
    var rest = items
    return (0..<min(int(count), items.count)).map { _ in rest.remove(at: below(rest.count)) }
  }
}
