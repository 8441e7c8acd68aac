-- Applies one batch, wholly or not at all.
--
-- KEYS[1]  the agent's `positions` hash: `step`, and "<offset> <step>" for each partition
-- ARGV     the highest step that the caller has seen, then commands, each led by its number of words.
--          EXPECT key field value ...  gives up unless the hash holds these values ("" for none)
--          STEP field offset ...       takes a step and stores the positions. It is the first write, so a Redis
--                                      that is out of memory refuses the whole batch
-- Returns  the outcome and the step

local step = tonumber(redis.call('HGET', KEYS[1], 'step'))
if not step or step < tonumber(ARGV[1]) then
  return {'lost', 0}
end

local at = 2
while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  local command = ARGV[at + 1]
  if command == 'EXPECT' then
    local key = ARGV[at + 2]
    for field = at + 3, last, 2 do
      if (redis.call('HGET', key, ARGV[field]) or '') ~= ARGV[field + 1] then
        return {key == KEYS[1] and 'moved' or 'raced', step}
      end
    end
  elseif command == 'STEP' then
    step = redis.call('HINCRBY', KEYS[1], 'step', 1)
    for field = at + 2, last, 2 do
      redis.call('HSET', KEYS[1], ARGV[field], string.format('%s %d', ARGV[field + 1], step))
    end
  else
    redis.call(unpack(ARGV, at + 1, last))
  end
  at = last + 1
end
return {'applied', step}
