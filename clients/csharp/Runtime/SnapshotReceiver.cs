using System;
using System.Collections.Generic;

namespace Tickpack
{
    /// <summary>Turns a sender's packets into the state of its world. Use it from one thread at a time.</summary>
    public sealed class SnapshotReceiver
    {
        private readonly Connection connection;
        private readonly ShownWorld world;

        // Events wait here until a packet is wholly applied, so that a handler sees the new state and cannot harm it.
        private readonly Queue<Action> entityEvents = new();
        private readonly Queue<Action> messageEvents = new();

        /// <summary>Makes a receiver for ordered and lossy links alike.</summary>
        /// <exception cref="FormatException">A type is too large, or the initial codes do not match it.</exception>
        public SnapshotReceiver(TypeDescription type, ReceiverOptions? options = null)
        {
            if (type == null) throw new ArgumentNullException(nameof(type));
            options ??= new ReceiverOptions();
            var codes = options.InitialCodes == null ? null : Json.Parse(options.InitialCodes);
            var origin = new Origin(new Protocol(type, options.Messages), codes);
            var messages = new MessageStream(
                message => messageEvents.Enqueue(() => MessageReceived?.Invoke(message)),
                error => messageEvents.Enqueue(() => ErrorReported?.Invoke(error)));

            Origins = new Origins(origin, options.DefaultsByType(type.Root));
            connection = new Connection(Origins, messages);
            world = new ShownWorld(origin, hasInitial: codes != null, NoteEntity);
        }

        /// <summary>An entity has come.</summary>
        public event Action<Entity>? Added;

        /// <summary>An entity has another value.</summary>
        public event Action<Entity>? Changed;

        /// <summary>An entity has gone. One that takes its key is added after this.</summary>
        public event Action<Entity>? Removed;

        /// <summary>A message has come. Each comes once, in order, after the entity events of its packet.</summary>
        public event Action<Message>? MessageReceived;

        /// <summary>Messages were lost, or could not be read.</summary>
        public event Action<string>? ErrorReported;

        /// <summary>The world as plain data. It is built on first use after a packet. Do not change it.</summary>
        public object? State => world.State;

        /// <summary>The tick of the last packet applied, or -1.</summary>
        public long Tick { get; private set; } = -1;

        /// <summary>Whether the game must ask the sender to start over.</summary>
        public bool NeedsResync => connection.NeedsResync;

        /// <summary>With the refusal <see cref="Refusal.Schema"/>, the path at which the types do not fit.</summary>
        public string? Mismatch => Origins.Mismatch;

        internal Origins Origins { get; }

        /// <summary>
        /// Applies a packet, or says why not. A refused packet changes neither the state nor the tick.
        /// </summary>
        public Refusal Receive(ReadOnlySpan<byte> bytes)
        {
            try
            {
                var (packet, baseline) = connection.Receive(bytes.ToArray());
                world.Apply(packet, baseline);
                Tick = packet.Tick;
            }
            catch (RefusalException error)
            {
                return connection.Refuse(error.Refusal);
            }

            while (entityEvents.TryDequeue(out var raise) || messageEvents.TryDequeue(out raise)) raise();
            return Refusal.None;
        }

        /// <summary>The 8 bytes to send back. A lossy link needs them, as does a sender with other types.</summary>
        public byte[] Ack() => connection.Ack.ToBytes();

        private void NoteEntity(string path, object key, ShownEntity? before, ShownEntity? after)
        {
            var handler = before == null ? Added : after == null ? Removed : Changed;
            if (handler != null) Raise(handler, new Entity(path, key, after ?? before!));
        }

        private void Raise(Action<Entity> handler, Entity entity) => entityEvents.Enqueue(() => handler(entity));
    }
}
