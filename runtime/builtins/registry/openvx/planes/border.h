//@ detail: Pixels outside the input have the value `border`, or repeat its edge if that is -1.
//@ require: border >= -1 && border <= 255, "border must be a pixel's value, or -1"
//@ usual: border = height % 3 ? random(0, 255) : -1
