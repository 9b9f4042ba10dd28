// SPDX-License-Identifier: BSD-2-Clause
/* /dev/ibpipe, through which a program plays the adapter. ibpipe.h describes it. */
#include "device.h"

#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>

/* The program reports a missing answer itself, so this limit matters only if it has stopped. */
#define FIRMWARE_WAIT (20 * HZ)

struct sent_packet {
	struct list_head link;
	struct ibpipe_packet packet;
};

int pipe_send(struct pipe_device *device, const struct ibpipe_packet *packet)
{
	struct sent_packet *sent = kmalloc(sizeof(*sent), GFP_ATOMIC);

	if (!sent)
		return -ENOMEM;
	sent->packet = *packet;
	guard(spinlock_irqsave)(&device->lock);
	list_add_tail(&sent->link, &device->sent);
	wake_up(&device->wait);
	return 0;
}

/* Returns the oldest packet, which the caller frees, or NULL. */
static struct sent_packet *take_sent(struct pipe_device *device)
{
	struct sent_packet *sent;

	guard(spinlock_irqsave)(&device->lock);
	sent = list_first_entry_or_null(&device->sent, struct sent_packet, link);
	if (sent)
		list_del(&sent->link);
	return sent;
}

/* Makes @packet, which may be NULL, the local SMP that awaits an answer. Returns the one that did before. */
static struct ibpipe_packet *swap_local(struct pipe_device *device, struct ibpipe_packet *packet)
{
	guard(spinlock_irqsave)(&device->lock);
	swap(device->local, packet);
	return packet;
}

bool pipe_ask_firmware(struct pipe_device *device, struct ibpipe_packet *packet)
{
	guard(mutex)(&device->firmware);
	swap_local(device, packet);
	if (!pipe_send(device, packet))
		wait_event_timeout(device->wait, !READ_ONCE(device->local) || READ_ONCE(device->closing),
				   FIRMWARE_WAIT);
	return !swap_local(device, NULL) && packet->kind == IBPIPE_LOCAL;
}

static void answer_local(struct pipe_device *device, const struct ibpipe_packet *answer)
{
	guard(spinlock_irqsave)(&device->lock);
	if (device->local)
		*device->local = *answer;
	device->local = NULL;
	wake_up(&device->wait);
}

static int file_open(struct inode *inode, struct file *file)
{
	struct pipe_device *device = ib_alloc_device(pipe_device, ib);

	if (!device)
		return -ENOMEM;
	spin_lock_init(&device->lock);
	INIT_LIST_HEAD(&device->sent);
	init_waitqueue_head(&device->wait);
	mutex_init(&device->firmware);
	file->private_data = device;
	return 0;
}

static int file_release(struct inode *inode, struct file *file)
{
	struct pipe_device *device = file->private_data;
	struct sent_packet *sent;

	WRITE_ONCE(device->closing, true);
	wake_up(&device->wait);
	if (device->registered)
		ib_unregister_device(&device->ib);
	while ((sent = take_sent(device)))
		kfree(sent);
	ib_dealloc_device(&device->ib);
	return 0;
}

static ssize_t file_read(struct file *file, char __user *buffer, size_t size, loff_t *offset)
{
	struct sent_packet *sent __free(kfree) = NULL;

	if (size != sizeof(sent->packet))
		return -EINVAL;
	sent = take_sent(file->private_data);
	if (!sent)
		return -EAGAIN;
	return copy_to_user(buffer, &sent->packet, size) ? -EFAULT : size;
}

static ssize_t file_write(struct file *file, const char __user *buffer, size_t size, loff_t *offset)
{
	struct ibpipe_packet packet;

	if (size != sizeof(packet))
		return -EINVAL;
	if (copy_from_user(&packet, buffer, sizeof(packet)))
		return -EFAULT;
	if (packet.kind == IBPIPE_WIRE)
		return pipe_deliver(file->private_data, &packet) ?: size;
	answer_local(file->private_data, &packet);
	return size;
}

static __poll_t file_poll(struct file *file, poll_table *table)
{
	struct pipe_device *device = file->private_data;

	poll_wait(file, &device->wait, table);
	return list_empty(&device->sent) ? 0 : EPOLLIN;
}

static long file_ioctl(struct file *file, unsigned int command, unsigned long address)
{
	const void __user *argument = (const void __user *)address;
	struct ibpipe_identity identity;
	struct ibpipe_port port;

	switch (command) {
	case IBPIPE_SET_PORT:
		if (copy_from_user(&port, argument, sizeof(port)))
			return -EFAULT;
		return pipe_device_set_port(file->private_data, &port);
	case IBPIPE_REGISTER:
		if (copy_from_user(&identity, argument, sizeof(identity)))
			return -EFAULT;
		return pipe_device_register(file->private_data, &identity);
	default:
		return -ENOTTY;
	}
}

static const struct file_operations file_ops = {
	.owner = THIS_MODULE,
	.open = file_open,
	.release = file_release,
	.read = file_read,
	.write = file_write,
	.poll = file_poll,
	.unlocked_ioctl = file_ioctl,
};

static struct miscdevice misc_device = { .minor = MISC_DYNAMIC_MINOR, .name = "ibpipe", .fops = &file_ops };

module_misc_device(misc_device);
MODULE_DESCRIPTION("An InfiniBand adapter that a program plays, for tests in a virtual machine");
MODULE_LICENSE("Dual BSD/GPL");
