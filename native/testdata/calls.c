// mixed takes integers past the registers, with floating-point values among them.
long mixed(int a, float x, long b, char c, short d, double y, long e, long f, int g, long *out, int h) {
	*out = (long)(x * 1000) + (long)y;
	return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h;
}

// append adds a digit to a number, and fails when that reaches the limit.
int append(long *number, int digit, long limit) {
	*number = *number * 10 + digit;
	return *number >= limit ? -digit : 0;
}
