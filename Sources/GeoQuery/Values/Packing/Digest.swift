// Quick hashes for indexes and sets. They only rule values out: whatever they find is then compared in full.

extension UnsafeBufferPointer<UInt8> {
  @inline(__always)
  var digest: UInt64 {
    guard count >= 8, let start = baseAddress else { return reduce(1) { $0 << 8 | UInt64($1) }.mixed }
    var digest = UInt64(count)
    for offset in stride(from: 0, to: count &- 8, by: 8) {
      digest = (digest &+ (start + offset).load(UInt64.self)).mixed
    }
    return (digest &+ (start + (count &- 8)).load(UInt64.self)).mixed
  }
}

extension PackedValue {
  /// The same for values that MongoDB finds equal, such as `5` and `5.0`.
  var digest: UInt64 {
    guard let number else {
      return isContainer ? elements.reduce(UInt64(kind.rawValue)) { ($0 &+ $1.digest).mixed } : bytes.digest
    }
    // Many long integers round to one double.
    if abs(number) >= 0x1p53, let whole = exactInteger { return UInt64(bitPattern: whole).mixed }
    return number.isNaN ? 1 : (number == 0 ? 0 : number.bitPattern).mixed
  }
}
