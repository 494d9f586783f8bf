extension PackedValue.Kind {
  /// The place of a kind in MongoDB's order. Kinds of one rank compare by value.
  @inline(__always)
  var rank: Int {
    switch self {
    case .minKey: 0
    case .null: 2  // An empty array, as a sort key, is 1.
    case .int32, .int64, .double, .decimal: 3
    case .string: 4
    case .document: 5
    case .array: 6
    case .binary: 7
    case .objectID: 8
    case .bool: 9
    case .date: 10
    case .timestamp: 11
    case .pattern: 12
    case .maxKey: 13
    }
  }
}

extension PackedValue {
  /// Negative, zero or positive as this value sorts before, with or after `other` in MongoDB.
  ///
  /// Numbers compare by exact value, with NaN lowest; text compares by its UTF-8.
  func order(to other: PackedValue) -> Int {
    guard kind.rank == other.kind.rank else { return kind.rank - other.kind.rank }
    switch kind {
    case .null, .minKey, .maxKey: return 0
    case .int32, .int64, .double, .decimal: return numberOrder(to: other)
    case .string: return contents.order(to: other.contents)
    case .bool: return compare(payload(UInt8.self), other.payload(UInt8.self))
    case .date: return compare(payload(Int64.self), other.payload(Int64.self))
    case .timestamp: return compare(payload(UInt64.self), other.payload(UInt64.self))
    case .objectID: return bytes.order(to: other.bytes)
    case .binary:
      let byLength = size + lengthPrefixSize - other.size - other.lengthPrefixSize
      return byLength != 0 ? byLength : contents.order(to: other.contents)
    case .pattern:
      let bySource = patternParts.source.order(to: other.patternParts.source)
      return bySource != 0 ? bySource : patternParts.options.order(to: other.patternParts.options)
    case .array: return arrayOrder(to: other)
    case .document: return documentOrder(to: other)
    }
  }

  var isNaN: Bool { kind == .double ? payload(Double.self).isNaN : kind == .decimal && decimal.isNaN }

  private func arrayOrder(to other: PackedValue) -> Int {
    var theirs = other.elements
    for mine in elements {
      guard let their = theirs.next() else { return 1 }
      let order = mine.order(to: their)
      if order != 0 { return order }
    }
    return theirs.next() == nil ? 0 : -1
  }

  /// Field by field: the value's type first, then the key, then the value.
  private func documentOrder(to other: PackedValue) -> Int {
    var theirs = other.fields
    for mine in fields {
      guard let their = theirs.next() else { return 1 }
      var order = mine.value.kind.rank - their.value.kind.rank
      if order == 0 { order = mine.key.order(to: their.key) }
      if order == 0 { order = mine.value.order(to: their.value) }
      if order != 0 { return order }
    }
    return theirs.next() == nil ? 0 : -1
  }

  @inline(__always)
  private func numberOrder(to other: PackedValue) -> Int {
    if kind == .decimal { return other.order(ofDecimal: decimal) }
    if other.kind == .decimal { return -order(ofDecimal: other.decimal) }
    switch (integer, other.integer) {
    case (let mine?, let theirs?): return compare(mine, theirs)
    case (let mine?, nil): return compareExactly(mine, other.payload(Double.self))
    case (nil, let theirs?): return -compareExactly(theirs, payload(Double.self))
    case (nil, nil):
      let (mine, theirs) = (payload(Double.self), other.payload(Double.self))
      if mine.isNaN || theirs.isNaN { return (mine.isNaN ? 0 : 1) - (theirs.isNaN ? 0 : 1) }
      return compare(mine, theirs)
    }
  }

  /// How `number` stands to this number.
  private func order(ofDecimal number: Decimal128) -> Int {
    kind == .double
      ? number.order(to: payload(Double.self)) : number.order(to: integer.map { Decimal128($0) } ?? decimal)
  }
}

@inline(__always)
func compare<Number: Comparable>(_ a: Number, _ b: Number) -> Int { a < b ? -1 : a > b ? 1 : 0 }

private func compareExactly(_ integer: Int64, _ double: Double) -> Int {
  if double.isNaN || double < -0x1p63 { return 1 }
  if double >= 0x1p63 { return -1 }
  let whole = Int64(double)
  return integer != whole ? compare(integer, whole) : compare(Double(whole), double)
}
