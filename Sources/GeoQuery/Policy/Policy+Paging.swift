extension Policy {
  /// The policy without its rules on the limit, for a read that a server makes on a client's behalf and that must
  /// not be cut short, such as a sub-query.
  package var withoutPaging: Policy {
    var policy = self
    (policy.maxLimit, policy.defaultLimit) = (nil, nil)
    return policy
  }
}
