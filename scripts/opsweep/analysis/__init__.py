"""Results as plain values: cases, measures, what varies, and what differs beyond noise."""
