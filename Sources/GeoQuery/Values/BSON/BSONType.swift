/// The byte that precedes each field of a BSON document.
package enum BSONType: UInt8 {
  case double = 1
  case string, document, array, binary, undefined, objectID, bool, date, null, pattern, pointer, code, symbol
  case codeWithScope, int32, timestamp, int64, decimal
  case maxKey = 0x7F
  case minKey = 0xFF

  /// The old binary subtype, whose bytes start with their length once more.
  package static var oldBinarySubtype: UInt8 { 2 }
}
