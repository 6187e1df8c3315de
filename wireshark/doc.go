// Package wireshark holds the dissector xmpi.lua, and its tests.
package wireshark
