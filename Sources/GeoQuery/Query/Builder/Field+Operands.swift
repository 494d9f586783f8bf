// The tests of values, for the operands that are not `Encodable`, such as `NSNumber` and `CLLocation`.
extension Field {
  /// Passes if the field equals `value`.
  @_disfavoredOverload
  public static func == (field: Field, value: some QueryOperand) -> Filter { field == value.queryValue }

  /// Passes unless the field equals `value`.
  @_disfavoredOverload
  public static func != (field: Field, value: some QueryOperand) -> Filter { field != value.queryValue }

  /// Passes if the field is below `value`.
  @_disfavoredOverload
  public static func < (field: Field, value: some QueryOperand) -> Filter { field < value.queryValue }

  /// Passes if the field is at most `value`.
  @_disfavoredOverload
  public static func <= (field: Field, value: some QueryOperand) -> Filter { field <= value.queryValue }

  /// Passes if the field is above `value`.
  @_disfavoredOverload
  public static func > (field: Field, value: some QueryOperand) -> Filter { field > value.queryValue }

  /// Passes if the field is at least `value`.
  @_disfavoredOverload
  public static func >= (field: Field, value: some QueryOperand) -> Filter { field >= value.queryValue }

  /// Passes if the field equals one of `values`.
  @_disfavoredOverload
  public func isIn(_ values: some Sequence<some QueryOperand>) -> Filter { isIn(values.map(\.queryValue)) }

  /// Passes if the field holds every one of `values`.
  @_disfavoredOverload
  public func containsAll(_ values: some Sequence<some QueryOperand>) -> Filter {
    containsAll(values.map(\.queryValue))
  }

  /// Passes if the field holds a location inside `area`.
  @_disfavoredOverload
  public static func == (field: Field, area: some GeoAreaRepresentable) -> Filter { field.within(area) }

  /// Passes unless the field holds a location inside `area`.
  @_disfavoredOverload
  public static func != (field: Field, area: some GeoAreaRepresentable) -> Filter { !field.within(area) }
}
