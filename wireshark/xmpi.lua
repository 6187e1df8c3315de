-- Wireshark dissector for xmpi. docs/wire.md describes the format, and docs/observing.md its use.

local xmpi = Proto("xmpi", "xmpi: MPI over Ethernet")
xmpi.prefs.encrypted = Pref.bool("Frames are encrypted", false, "The job ran with --encrypt")

local VERSION, HEADER, CHECKSUM = 3, 28, 4
local DATA, ACK, STEER, REQUEST, REPLY, PROBE, FRAGMENT = 1, 2, 3, 4, 5, 6, 7
local MESSAGE, NEXT, FIRST, RTS, CTS, STREAM_CTS = 1, 2, 3, 4, 9, 13
local ACTIVE = 1
local COMPARE_AND_SWAP = 9

local frame_kinds = { "Data", "Ack", "Steer", "Request", "Reply", "Probe", "Fragment" }
local record_kinds = { "Message", "Next", "First", "RTS", "Middle", "Credit", "Cancel", "Cancelled", "CTS", "Data", "FIN", "Dial", "StreamCTS", "Loan" }
local record_sizes = { 20, 8, 28, 28, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16 }
local steer_steps = { [0] = "None", "Ask", "Probe", "Use" }
local step_codes = { "Put", "Get", "Read", "Add", "And", "Or", "Xor", "Swap", "CompareAndSwap", "Lock" }

-- f holds the fields, each under its filter name less "xmpi.".
local f = {}
local function field(type, name, label, ...) f[name] = ProtoField[type]("xmpi." .. name, label, ...) end
local function flag(name, label, mask) field("bool", name, label, 8, nil, mask) end

field("uint8", "version", "Version")
field("uint8", "kind", "Kind", base.DEC, frame_kinds)
field("uint8", "lane", "Lane")
flag("ack_now", "Acknowledge now", 0x01)
flag("echo", "Echo of a ping", 0x02)
flag("sibling", "Acknowledges the rail's other lane", 0x04)
flag("kernel", "Sent by the BPF program", 0x80)
field("uint32", "source", "Source rank")
field("uint64", "key", "Job key", base.HEX)
field("uint32", "destination", "Destination rank")
field("uint32", "ack", "Acknowledgement")
field("uint16", "reply_from", "Source port of the reply")
field("uint16", "reply_to", "Destination port of the reply")
field("uint32", "seq", "Sequence")
field("uint32", "checksum", "CRC32C", base.HEX)
field("bytes", "bitmap", "Frames received beyond the acknowledgement")
field("bytes", "padding", "Padding")

field("uint8", "record.kind", "Record", base.DEC, record_kinds)
local record_flags = { "active", "synchronous", "get", "last", "poisoned", "speculative", "posted" }
for i, name in ipairs(record_flags) do
	flag("record." .. name, (name:gsub("^.", string.upper)), bit.lshift(1, i - 1))
end
field("uint16", "record.length", "Payload length")
field("uint32", "record.seq", "Message or stream")
field("uint64", "record.context", "Context", base.HEX)
field("int32", "record.tag", "Tag")
field("uint64", "record.size", "Message size")
field("uint64", "record.value", "Value")
field("bytes", "record.header", "Handler's header")
field("bytes", "record.payload", "Payload")
field("uint64", "record.wanted", "Bytes wanted")
field("uint32", "record.speculated", "Bytes that follow unasked")
field("uint32", "record.stream", "TCP stream")
field("uint32", "record.ordinal", "Number on the stream")

field("uint16", "steer.step", "Step", base.DEC, steer_steps)
field("uint16", "steer.argument", "Count or port")

field("uint16", "fragment.length", "Frame's length")
field("uint16", "fragment.offset", "Offset")

field("uint64", "request.window", "Window key", base.HEX)
field("uint16", "request.segment", "Segment")
field("uint16", "request.part", "Part")
field("uint32", "request.origin", "Origin")
field("uint32", "request.fences", "Fences")
field("uint8", "step.code", "Step", base.DEC, step_codes)
flag("step.fetch", "Fetch", 0x01)
field("uint16", "step.length", "Length")
field("uint64", "step.offset", "Offset")
field("bytes", "step.data", "Data")

field("uint64", "sealed.counter", "Counter")
field("bytes", "sealed.text", "Encrypted frame")
field("bytes", "sealed.tag", "Authentication tag")

xmpi.fields = f
local malformed = ProtoExpert.new("xmpi.malformed", "Malformed frame", expert.group.MALFORMED, expert.severity.ERROR)
xmpi.experts = { malformed }

local crc_table = {}
for byte = 0, 255 do
	local sum = byte
	for _ = 1, 8 do
		sum = bit.bxor(bit.rshift(sum, 1), bit.band(sum, 1) * 0x82f63b78)
	end
	crc_table[byte] = sum
end

-- Only frames to a fast port end in a checksum. The lane does not say which those are, since one
-- link may carry another's frames.
local function ends_in_checksum(tvb)
	local size = tvb:len() - CHECKSUM
	if size < HEADER then return false end
	local bytes, sum = tvb:raw(0, size), bit.bnot(0)
	for i = 1, size do
		sum = bit.bxor(crc_table[bit.band(bit.bxor(sum, bytes:byte(i)), 0xff)], bit.rshift(sum, 8))
	end
	return bit.bxor(bit.bnot(sum), tvb(size):le_int()) == 0
end

-- lay adds fields that follow each other from an offset. They come as a name and a size each.
local function lay(tree, tvb, at, ...)
	local list = { ... }
	for i = 1, #list, 2 do
		local name, size = list[i], list[i + 1]
		if size > 0 then tree:add_le(f[name], tvb(at, size)) end
		at = at + size
	end
end

-- The functions for a frame's body take its bytes from at to stop, and return the names of what
-- they found, or nil if it is malformed.

local function envelope(record, tvb, at, kind, last)
	if kind == NEXT then
		last.seq = (last.seq + 1) % 4294967296
		record:add(f["record.seq"], last.seq):set_generated()
		record:add(f["record.context"], last.context):set_generated()
		lay(record, tvb, at + 4, "record.tag", 4)
		return tvb(at + 4, 4):le_uint()
	end
	last.seq, last.context = tvb(at + 4, 4):le_uint(), tvb(at + 8, 8):le_uint64()
	lay(record, tvb, at + 4, "record.seq", 4, "record.context", 8, "record.tag", 4, "record.size", kind >= FIRST and 8 or 0)
	return tvb(at + 16, 4):le_uint()
end

local function records(tree, tvb, at, stop)
	local names, last = {}, {}
	while at < stop do
		local kind = tvb(at, 1):uint()
		if kind == 0 then
			lay(tree, tvb, at, "padding", stop - at)
			break
		end
		local size = record_sizes[kind]
		if not size or at + size > stop or kind == NEXT and not last.whole then return nil end
		local length, payload = tvb(at + 2, 2):le_uint(), at + size
		if payload + length > stop then return nil end

		local record = tree:add(f["record.kind"], tvb(at, 1)):set_len(size + length)
		for _, name in ipairs(record_flags) do lay(record, tvb, at + 1, "record." .. name, 1) end
		lay(record, tvb, at + 2, "record.length", 2)
		if kind <= RTS then
			local tag = envelope(record, tvb, at, kind, last)
			local header = bit.band(tvb(at + 1, 1):uint(), ACTIVE) * tag
			if header > length then return nil end
			if kind == RTS and length ~= header and length ~= header + 4 then return nil end
			lay(record, tvb, payload, "record.header", header, kind == RTS and "record.speculated" or "record.payload", length - header)
		else
			lay(record, tvb, at + 4, "record.seq", 4, "record.value", 8)
			if kind == CTS and length == 8 then
				lay(record, tvb, payload, "record.wanted", 8)
			elseif kind == STREAM_CTS and length == 16 then
				lay(record, tvb, payload, "record.wanted", 8, "record.stream", 4, "record.ordinal", 4)
			else
				lay(record, tvb, payload, "record.payload", length)
			end
		end
		last.whole, names[#names + 1], at = kind == MESSAGE or kind == NEXT, record_kinds[kind], payload + length
	end
	return names
end

local function bitmap(tree, tvb, at, stop)
	if (stop - at) % 8 ~= 0 then return nil end
	lay(tree, tvb, at, "bitmap", stop - at)
	return {}
end

local function steer(tree, tvb, at, stop)
	if stop - at ~= 4 then return nil end
	lay(tree, tvb, at, "steer.step", 2, "steer.argument", 2)
	return { steer_steps[tvb(at, 2):le_uint()] }
end

local function probe() return {} end

local function fragment(tree, tvb, at, stop)
	if stop - at <= 4 then return nil end
	lay(tree, tvb, at, "fragment.length", 2, "fragment.offset", 2)
	return {}
end

local function request(tree, tvb, at, stop)
	if stop - at < 20 then return nil end
	lay(tree, tvb, at, "request.window", 8, "request.segment", 2, "request.part", 2, "request.origin", 4, "request.fences", 4)
	local names = {}
	at = at + 20
	while at < stop do
		if at + 16 > stop then return nil end
		local code = tvb(at, 1):uint()
		local data = code >= COMPARE_AND_SWAP and 16 or bit.band(tvb(at + 2, 2):le_uint() + 7, bit.bnot(7))
		if not step_codes[code] or at + 16 + data > stop then return nil end
		local step = tree:add(f["step.code"], tvb(at, 1)):set_len(16 + data)
		lay(step, tvb, at + 1, "step.fetch", 1, "step.length", 2)
		lay(step, tvb, at + 8, "step.offset", 8, "step.data", data)
		names[#names + 1], at = step_codes[code], at + 16 + data
	end
	return names
end

local function sealed(tree, tvb, at, stop)
	if stop - at < 24 then return nil end
	lay(tree, tvb, at, "sealed.counter", 8, "sealed.text", stop - at - 24, "sealed.tag", 16)
	return { "encrypted" }
end

local bodies = { [DATA] = records, [ACK] = bitmap, [STEER] = steer, [REQUEST] = request, [REPLY] = request, [PROBE] = probe, [FRAGMENT] = fragment }

local function dissect(tvb, pinfo, root)
	if tvb:len() < HEADER or tvb(0, 1):uint() ~= VERSION or not bodies[tvb(1, 1):uint()] then return false end
	local kind, tree = tvb(1, 1):uint(), root:add(xmpi, tvb())
	lay(tree, tvb, 0, "version", 1, "kind", 1, "lane", 1)
	for _, name in ipairs({ "ack_now", "echo", "sibling", "kernel" }) do lay(tree, tvb, 3, name, 1) end
	lay(tree, tvb, 4, "source", 4, "key", 8, "destination", 4)
	if kind == REQUEST then
		lay(tree, tvb, 20, "reply_from", 2, "reply_to", 2, "seq", 4)
	else
		lay(tree, tvb, 20, "ack", 4, "seq", 4)
	end

	local stop = tvb:len() - (ends_in_checksum(tvb) and CHECKSUM or 0)
	local names = (xmpi.prefs.encrypted and sealed or bodies[kind])(tree, tvb, HEADER, stop)
	lay(tree, tvb, stop, "checksum", tvb:len() - stop)
	if not names then tree:add_proto_expert_info(malformed) end

	pinfo.cols.protocol = "XMPI"
	pinfo.cols.info = string.format("%d > %d %s lane=%d seq=%.0f %s", tvb(4, 4):le_int(), tvb(16, 4):le_int(),
		frame_kinds[kind], tvb(2, 1):uint(), tvb(24, 4):le_uint(), table.concat(names or { "[malformed]" }, " "))
	return true
end

function xmpi.dissector(tvb, pinfo, root) return dissect(tvb, pinfo, root) and tvb:len() or 0 end

-- Ports differ from job to job, so frames are known by their header: that has small numbers for
-- lane and ranks, and no unknown flag.
xmpi:register_heuristic("udp", function(tvb, pinfo, root)
	return tvb:len() >= HEADER and tvb(2, 1):uint() < 64 and bit.band(tvb(3, 1):uint(), 0x78) == 0
		and tvb(7, 1):uint() == 0 and tvb(19, 1):uint() == 0 and dissect(tvb, pinfo, root)
end)
DissectorTable.get("udp.port"):add_for_decode_as(xmpi)
