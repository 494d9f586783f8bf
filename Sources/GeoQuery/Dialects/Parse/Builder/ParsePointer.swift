/// A reference to an object of a Parse class.
public struct ParsePointer: Hashable, Sendable, ParseValue {
  /// The class that holds the object, such as `_User`.
  public var className: String
  /// The object's id.
  public var objectId: String

  /// Creates a pointer.
  public init(className: String, objectId: String) {
    self.className = className
    self.objectId = objectId
  }

  /// Whether the two have the same class and id, byte for byte.
  public static func == (a: ParsePointer, b: ParsePointer) -> Bool {
    a.objectId.isBytewiseEqual(to: b.objectId) && a.className.isBytewiseEqual(to: b.className)
  }

  /// The pointer in REST form, with `__type`.
  public var parseValue: Value {
    ["__type": "Pointer", "className": .string(className), "objectId": .string(objectId)]
  }

  package init(_ object: PackedValue) throws(QueryError) {
    guard let className = object["className"], let id = object["objectId"], className.kind == .string,
      id.kind == .string
    else {
      throw ParseStorage.malformed(
        "a Pointer", #"{"__type": "Pointer", "className": "_User", "objectId": "u1"}"#)
    }
    self.init(className: className.contents.string, objectId: id.contents.string)
  }

  /// `Class$id`, as a pointer field holds it.
  package var stored: Value { .string(className + "$" + objectId) }

  /// Reads `Class$id`.
  package init?(stored: Value) {
    let pointer = stored.withPacked { packed in
      Self.parts(ofStored: packed).map {
        ParsePointer(className: $0.className.string, objectId: $0.id.string)
      }
    }
    guard let pointer else { return nil }
    self = pointer
  }

  @inline(__always)
  static func parts(ofStored value: PackedValue) -> (className: Bytes, id: Bytes)? {
    guard value.kind == .string, let mark = value.contents.firstIndex(of: UInt8(ascii: "$")) else {
      return nil
    }
    return (value.contents.part(0..<mark), value.contents.part(mark + 1..<value.contents.count))
  }
}

extension ParsePointer {
  /// Reads `{"__type": "Pointer", "className": …, "objectId": …}`.
  package init?(rest value: Value) {
    let pointer = value.documentValue?.withPacked {
      $0["__type"]?.equals(literal: "Pointer") == true ? try? ParsePointer($0) : nil
    }
    guard let pointer else { return nil }
    self = pointer
  }
}
