-- Applies one batch, wholly or not at all.
--
-- KEYS[1]  the agent's `positions` hash: `step`, and "<offset> <step>" for each partition
-- ARGV[1]  the highest step that the caller has seen
-- ARGV[2]  a list of commands, as MessagePack: sending each word as an argument costs more than running them.
--          EXPECT key field value ...  gives up unless the hash holds these values ("" for none)
--          STEP field offset ...       takes a step and stores the positions. It is the first write, so a Redis
--                                      that is out of memory refuses the whole batch
-- Returns  the outcome and the step

local step = tonumber(redis.call('HGET', KEYS[1], 'step'))
if not step or step < tonumber(ARGV[1]) then
  return {'lost', 0}
end

for _, command in ipairs(cmsgpack.unpack(ARGV[2])) do
  if command[1] == 'EXPECT' then
    for at = 3, #command, 2 do
      if (redis.call('HGET', command[2], command[at]) or '') ~= command[at + 1] then
        return {command[2] == KEYS[1] and 'moved' or 'raced', step}
      end
    end
  elseif command[1] == 'STEP' then
    step = redis.call('HINCRBY', KEYS[1], 'step', 1)
    for at = 2, #command, 2 do
      redis.call('HSET', KEYS[1], command[at], string.format('%d %d', command[at + 1], step))
    end
  else
    redis.call(unpack(command))
  end
end
return {'applied', step}
