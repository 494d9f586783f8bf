#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

// The Swift types that have a value of their own, in both directions. Every other type codes itself.

extension Value {
  /// `nil` if the model encodes itself.
  init?<Model: Encodable>(storing model: Model) {
    guard let value = Self.writers[ObjectIdentifier(Model.self)]?(model) else { return nil }
    self = value
  }

  private typealias Writer = @Sendable (any Encodable) -> Value?

  /// By type, since trying each in turn takes longer than all the rest of encoding.
  private static let writers: [ObjectIdentifier: Writer] = {
    var writers: [ObjectIdentifier: Writer] = [:]
    func add<each Known: QueryOperand & SendableMetatype>(_ types: repeat (each Known).Type) {
      for type in repeat each types { writers[ObjectIdentifier(type)] = writer(of: type) }
    }
    add(String.self, Double.self, Float.self, Decimal.self, Bool.self, Date.self, Data.self, URL.self)
    add(Int.self, Int64.self, Int32.self, Int16.self, Int8.self)
    add(UInt.self, UInt64.self, UInt32.self, UInt16.self, UInt8.self)
    add(Value.self, Document.self, ObjectID.self, Coordinate.self, ParseGeoPoint.self, ParsePolygon.self)
    return writers
  }()

  private static func writer<Known: QueryOperand & SendableMetatype>(of type: Known.Type) -> Writer {
    { ($0 as? Known)?.queryValue }
  }
}

extension ValueDecoder {
  /// Gives the value as one type, or `nil` if it is not one.
  typealias Reader = @Sendable (ValueDecoder) -> (any Decodable)?

  /// `nil` if the type decodes itself.
  func reader(of type: any Decodable.Type) -> Reader? {
    // Parse leaves the REST form inside arrays and objects, and the type decodes that itself.
    type == ParsePolygon.self && value["__type"] != nil ? nil : Self.readers[ObjectIdentifier(type)]
  }

  private static let readers: [ObjectIdentifier: Reader] = {
    var readers: [ObjectIdentifier: Reader] = [:]
    func add<Known: Decodable & SendableMetatype>(
      _ type: Known.Type, _ convert: @escaping @Sendable (Value) -> Known?
    ) {
      readers[ObjectIdentifier(type)] = { convert($0.unpacked) }
    }
    add(String.self) { $0.stringValue ?? $0.objectID?.description }
    add(Double.self, \.doubleValue)
    add(Bool.self, \.boolValue)
    add(Value.self) { .some($0) }
    add(Document.self, \.documentValue)
    add(Float.self, \.float)
    add(Date.self) { $0.dateValue ?? $0.dateFromText }
    add(Data.self, \.data)
    add(URL.self) { $0.stringValue.flatMap { URL(string: $0) } }
    add(UUID.self, \.uuid)
    add(Decimal.self, \.foundationDecimal)
    add(ObjectID.self) { $0.objectID ?? $0.stringValue.flatMap(ObjectID.init) }
    add(ParsePolygon.self) { ParsePolygon(stored: $0) }
    readers[ObjectIdentifier(Coordinate.self)] = { $0.coordinate }
    readers[ObjectIdentifier(ParseGeoPoint.self)] = { $0.coordinate.map { ParseGeoPoint($0) } }
    return readers
  }()

  /// Any stored point. Keys that name an axis are honoured; without any, numbers are read as a query reads them.
  private var coordinate: Coordinate? {
    if let point = value.namedPoint { return try? Coordinate(point) }
    if value.kind == .document, value["coordinates"] == nil,
      value.fields.contains(where: { AxisName($0.key.string) != nil })
    {
      return nil
    }
    guard case .point(let point)? = try? StoredLocation(reading: value) else { return nil }
    return try? Coordinate(point)
  }
}

extension Value {
  /// `nil` for an infinity, which that type lacks.
  fileprivate var foundationDecimal: Decimal? {
    let text =
      if case .decimal(let number) = self { number.description } else {
        intValue?.description ?? doubleValue?.description
      }
    guard let text else { return nil }
    return text.last?.isNumber == true ? Decimal(string: text) : text.lowercased() == "nan" ? .nan : nil
  }

  /// The text, or that under `key` if this is Parse's REST form of `type`.
  private func text(orParse type: Value, _ key: String) -> String? {
    stringValue ?? (documentValue?["__type"] == type ? documentValue?[key]?.stringValue : nil)
  }

  /// Kinvey stores its dates as text, and so does Parse inside arrays and objects.
  fileprivate var dateFromText: Date? {
    text(orParse: "Date", "iso").flatMap(ISODate.milliseconds(from:)).flatMap {
      Value.date(milliseconds: $0).dateValue
    }
  }

  /// `nil` for a number that is too large, which would become infinite.
  fileprivate var float: Float? {
    doubleValue.flatMap { $0.isFinite && !Float($0).isFinite ? nil : Float($0) }
  }

  /// `JSONEncoder` writes bytes as Base64.
  fileprivate var data: Data? {
    binary.map { Data($0.bytes) } ?? text(orParse: "Bytes", "base64").flatMap { Data(base64Encoded: $0) }
  }

  private var binary: (bytes: [UInt8], subtype: UInt8)? {
    if case .binary(let bytes, let subtype) = self { (bytes, subtype) } else { nil }
  }

  fileprivate var objectID: ObjectID? { if case .objectID(let id) = self { id } else { nil } }

  fileprivate var uuid: UUID? {
    guard let (bytes, subtype) = binary else { return stringValue.flatMap(UUID.init(uuidString:)) }
    guard subtype == 4, bytes.count == 16 else { return nil }
    return UUID(uuid: bytes.withUnsafeBytes { $0.loadUnaligned(as: uuid_t.self) })
  }
}
