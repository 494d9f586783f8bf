extension PackedValue {
  /// BSON's old subtype 2 starts its data with their length. A server counts those bytes in bit tests and in order.
  var lengthPrefixSize: Int { contents[0] == BSONType.oldBinarySubtype ? 4 : 0 }

  /// Binary data as a server holds it.
  var storedBinary: [UInt8] {
    let data = contents.dropFirst()
    return (0..<lengthPrefixSize).map { UInt8(truncatingIfNeeded: data.count >> (8 * $0)) } + data
  }
}
