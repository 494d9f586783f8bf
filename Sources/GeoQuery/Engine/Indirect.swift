/// Keeps a large value that is usually absent behind one pointer, so that its owner is cheap to copy.
@propertyWrapper package enum Indirect<Wrapped> {
  case absent
  indirect case present(Wrapped)

  package init(wrappedValue: Wrapped? = nil) { self = wrappedValue.map(Self.present) ?? .absent }

  package var wrappedValue: Wrapped? {
    get { if case .present(let value) = self { value } else { nil } }
    set { self = Self(wrappedValue: newValue) }
  }
}

extension Indirect: Sendable where Wrapped: Sendable {}
