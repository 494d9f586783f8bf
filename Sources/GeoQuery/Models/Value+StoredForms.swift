// One Swift value decodes from several stored forms: a `Date` from a date or its text, a `UUID` from text of either
// case or from bytes. A collection of models writes its edits, and reads its operands, in the form that it already has.

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Document {
  func inForms(of stored: Document) -> Document {
    Document(map { key, value in (key, stored[key].map(value.inForm(of:)) ?? value) })
  }
}

extension Value {
  /// The same value in the form that `stored` has, at any depth. One that has no such form stays as it is.
  func inForm(of stored: Value) -> Value {
    switch (self, stored) {
    case (.document(let fields), .document(let forms)): .document(fields.inForms(of: forms))
    case (.array(let elements), .array(let forms)):
      .array(elements.map { element in forms.first.map(element.inForm(of:)) ?? element })
    case (.date(let milliseconds), .string(let form)) where ISODate.milliseconds(from: form) != nil:
      ISODate.text(from: milliseconds).map {
        .string(form.contains(".") || milliseconds % 1000 != 0 ? $0 : $0.dropLast(5) + "Z")
      } ?? self
    case (.string, .date): kinveyDate.map { .date(milliseconds: $0) } ?? self
    case (.string(let text), .objectID): ObjectID(text).map(Value.objectID) ?? self
    case (.string(let text), .binary(_, subtype: 4)):
      UUID(uuidString: text).map { .binary(withUnsafeBytes(of: $0.uuid) { Array($0) }, subtype: 4) } ?? self
    case (.string(let text), .string(let form)) where form.isLowercaseUUID && UUID(uuidString: text) != nil:
      .string(text.lowercased())
    case (.binary(let bytes, subtype: 0), .string): .string(Data(bytes).base64EncodedString())
    case (.decimal(let number), .double), (.decimal(let number), .int32), (.decimal(let number), .int64):
      Value.double(number.approximation).inForm(of: self).order(to: self) == 0
        ? .double(number.approximation) : self
    case (.double(let number), .decimal): Decimal128(number.description).map(Value.decimal) ?? self
    case (.int32(let number), .bool) where number == 0 || number == 1: .bool(number == 1)
    default: self
    }
  }

  /// The instant, if this is the text that a Kinvey predicate makes of a date.
  var kinveyDate: Int64? {
    guard let text = stringValue, text.utf8.count == 24 else { return nil }
    return ISODate.milliseconds(from: text).flatMap { ISODate.text(from: $0) == text ? $0 : nil }
  }

  /// This stored point at another place, in the same form and with all else that it holds. `nil` if it is no point.
  func moved(to point: PlanarPoint) -> Value? {
    switch self {
    case .array(let numbers):
      return numbers.count < 2 ? nil : .array([.double(point.x), .double(point.y)] + numbers.dropFirst(2))
    case .document(var object):
      if let coordinates = object["coordinates"]?.moved(to: point), object["type"] == "Point" {
        object["coordinates"] = coordinates
        return .document(object)
      }
      let keys = object.filter { $1.doubleValue != nil || $1.stringValue.flatMap(Double.init) != nil }.map(
        \.key)
      guard keys.count > 1 else { return nil }
      let axes = AxisKeys(among: keys).map { ($0.longitude, $0.latitude) } ?? (0, 1)
      for (key, degrees) in [(keys[axes.0], point.x), (keys[axes.1], point.y)] {
        object[key] = object[key]?.stringValue == nil ? Value.double(degrees) : .string(degrees.description)
      }
      return .document(object)
    default: return nil
    }
  }

  /// The point, if this is two doubles, as a `Coordinate` encodes.
  var pair: PlanarPoint? {
    guard let numbers = arrayValue, numbers.count == 2,
      case (.double(let x), .double(let y)) = (numbers[0], numbers[1])
    else { return nil }
    return PlanarPoint(x: x, y: y)
  }
}

extension String {
  fileprivate var isLowercaseUUID: Bool { UUID(uuidString: self) != nil && self != uppercased() }
}
