import CByteMasks

/// The top-level keys that a reader of many records wants, and the keys that it expects next.
///
/// The records of a file mostly have the same keys in the same order. So the text that leads up to each value, such as
/// `,"name":`, is remembered, and one comparison takes the place of reading it again.
package struct RecordKeys: ~Copyable {
  struct Lead {
    fileprivate var text = SIMD32<UInt8>()
    /// A bit for each byte of the text.
    fileprivate var mask: UInt32 = 0
    /// At first, longer than any record.
    var length = Int.max
    /// Where the key lies in the text.
    var key = 0..<0
    var isWanted = false
  }

  /// Fields past this many share the last lead.
  private static var leadCount: Int { 64 }

  private let leads = UnsafeMutablePointer<Lead>.allocate(capacity: Self.leadCount)
  /// A bit for each mix of a key's length and its first and last bytes. So some other keys are kept too.
  private var wanted = SIMD4<UInt64>.zero

  package init(wanting keys: [String]) {
    leads.initialize(repeating: Lead(), count: Self.leadCount)
    for slot in keys.map({ $0.withBytes(Self.slot) }) { wanted[slot >> 6] |= 1 &<< UInt64(slot & 63) }
  }

  deinit { leads.deallocate() }

  @inline(__always)
  func wants(_ key: Bytes) -> Bool {
    let slot = Self.slot(of: key)
    return wanted[slot >> 6 & 3] &>> UInt64(truncatingIfNeeded: slot) & 1 != 0
  }

  @inline(__always)
  private static func slot(of key: Bytes) -> Int {
    key.isEmpty ? 0 : (key.count &* 67 &+ Int(key[0]) &* 13 &+ Int(key[key.count &- 1])) & 255
  }

  /// The lead of field number `field`, if the text at `cursor` starts with it. Thirty-two bytes must be readable.
  @inline(__always)
  func lead(ofField field: Int, at cursor: UnsafePointer<UInt8>, before end: UnsafePointer<UInt8>)
    -> UnsafePointer<Lead>?
  {
    let lead = UnsafePointer(leads + min(field, Self.leadCount - 1))
    let text = UnsafeRawPointer(lead).assumingMemoryBound(to: UInt8.self)
    let same = mask_of_same(cursor, text) | mask_of_same(cursor + 16, text + 16) &<< 16
    return lead.pointee.mask & ~same == 0 && lead.pointee.length < end - cursor ? lead : nil
  }

  /// Expects `text`, in which `key` lies, the next time. Thirty-two bytes must be readable.
  func remember(_ text: Range<UnsafePointer<UInt8>>, key: Bytes, ofField field: Int) {
    let length = text.upperBound - text.lowerBound
    guard length <= 32, let keyStart = key.baseAddress.map({ $0 - text.lowerBound }) else { return }
    leads[min(field, Self.leadCount - 1)] = Lead(
      text: text.lowerBound.load(SIMD32<UInt8>.self), mask: .max >> (32 - length), length: length,
      key: keyStart..<keyStart + key.count, isWanted: wants(key))
  }
}
